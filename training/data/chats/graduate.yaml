# Invented, and both written and labelled by a language model.
language: english
sessions:
  240:
    - user a1: "namaste, main Ankit, Gorakhpur se. B.Com ho gaya hai, ab Prayagraj me room leke SSC CGL ki taiyari kar raha hu"
    - assistant: "Namaste Ankit! Sabse kamzor subject kaun sa lagta hai?"
    - user a2: "geometry"
    - user a3: "ek baat, jab bhi kuch samjhao to pehle example dena phir rule. seedha theory se neend aati hai"
    - assistant: "Theek hai, pehle example. Room ka kiraya kitna hai?"
    - user a4: "3200, Saurabh ke saath sharing me"
  231:
    - user a5: "timetable bana do yaar. shaam 5 se 7 do bachchon ko tuition padhata hu, baaki din khali"
    - assistant a6: |
        Bilkul! Achha timetable wahi hai jo roz nibh sake, isliye maine tuition ka samay chhod kar ek seedha sa plan banaya hai.

        **Roz ka routine**
        - Subah 6 se 9 maths karo, jisme pehla ghanta sirf geometry ka ho.
        - 10 se 12 English: ek editorial aur tees naye shabd.
        - Dopahar 2 se 4 reasoning ke sawal, timer laga kar.
        - Raat 8 se 10 GK aur din bhar ka revision.

        **Padhne ka tareeka**
        Pachaas minute padho aur das minute tahlo. Phone doosre kone me rakho, kyunki break me reel kholi to aadha ghanta gaya. Har naya topic pehle, saatve aur ikkisve din dohrao. Isse wahi cheez baar baar shuru se nahi padhni padegi.

        **Kitabein**
        Maths ke liye Kiran ke pichhle saalon ke papers kaafi hain. GK ke liye sirf Lucent rakho aur usi ko teen baar padho. Das kitabein ek baar padhne se ek kitab das baar padhna behtar hai.

        **Hafte me ek baar**
        Har Ravivar ek poora mock do, usi samay par jab asli exam hota hai. Us din shaam ko chhutti lo, doston se milo ya ghar baat karo. Neend saat ghante se kam mat karna, warna yaad kiya hua tikega nahi.

        Agar kisi din plan toot jaye to agle din double karne ki koshish mat karna, bas wahin se aage badho. Pehle do hafte mushkil lagenge, phir aadat ban jayegi.

        Umeed hai ye kaam aayega! Kuch badalna ho to batana.
    - user: "badhiya, kal se pakka"
    - user a7: "waise mangalvar ko vrat rakhta hu, aur anda meat kuch nahi khata"
    - assistant: "To Mangalvar ko padhai thodi halki rakhna."
  219:
    - user a8: "पहला मॉक दिया, 200 में 96 आए। मन खराब है"
    - user a9: "सौरभ के 141 आए हैं और वो पढ़ता भी नहीं"
    - assistant a10: |
        पहले मॉक में कम नंबर आने पर मन खराब होना स्वाभाविक है, लेकिन यह सिर्फ़ शुरुआत का निशान है। असली फ़ायदा मॉक के बाद की जाँच से मिलता है।

        **गलतियों को तीन हिस्सों में बाँटो**
        1. जो आता ही नहीं था, उसका अध्याय दोबारा पढ़ो।
        2. जो आता था पर जल्दबाज़ी में गलत हुआ, उसे लाल पेन से अलग कॉपी में लिखो।
        3. जो सही हुआ पर देर लगी, उसका छोटा तरीका खोजो।

        **पेपर किस क्रम में करना है**
        पहले रीज़निंग, फिर सामान्य ज्ञान, फिर अंग्रेज़ी और अंत में गणित करो। गणित के लिए पूरे पच्चीस मिनट बचाकर रखो। कोई सवाल चालीस सेकंड में न खुले तो उसे छोड़कर आगे बढ़ो। दूसरे चक्कर में वही सवाल अक्सर आसान लगता है।

        **तुक्का कब लगाना है**
        अंदाज़ा तभी लगाओ जब दो विकल्प पक्के तौर पर कट चुके हों। हर गलत जवाब पर आधा नंबर जाता है, और दस बेकार तुक्के पूरी रैंक बिगाड़ देते हैं।

        **तुलना के बारे में**
        सौरभ के नंबर से तुम्हारी तैयारी के बारे में कुछ पता नहीं चलता। अपने पिछले पाँच मॉक का औसत देखो और हर महीने उसे दस नंबर बढ़ाने का लक्ष्य रखो। एक दिन का स्कोर पेपर की कठिनाई से ऊपर नीचे होता रहता है।

        जितना समय मॉक देने में लगा, कम से कम उसका दोगुना उसकी जाँच में लगाओ। अगला मॉक देने से ठीक पहले अपनी गलतियों वाली कॉपी एक बार पलट लेना, क्योंकि वही गलतियाँ सबसे ज़्यादा लौटती हैं।

        हिम्मत रखो, सुधार ज़रूर होगा! चाहो तो अपने गलत सवाल यहाँ भेज दो।
    - user: "ठीक है भाई"
  207:
    - user a11: "Pooja didi ki sagai hai, ghar jana hai. sleeper me ticket kar do, aur hamesha upper berth hi lena mere liye"
    - tool a12: {name: book_train, arguments: {from: "Prayagraj", to: "Gorakhpur", class: "SL"}, result: '{"pnr": "2417730581", "train": "Chauri Chaura Express", "berth": "S4-38", "fare": 245}'}
    - assistant: "Ticket confirm ho gaya. Didi ko badhai!"
    - user a13: "jiju Rohit Lucknow me bijli vibhag me JE hain. shaadi 24 November ko rakhi hai"
    - assistant: "Bahut achhi khabar hai."
  196:
    - user a14: "RCB phir haar gayi. 2016 se inka fan hu aur dukh hi mila hai"
    - assistant: "Wafadari ki keemat hai! Khud bhi khelte ho?"
    - user a15: "haan leg spin dalta hu"
    - user a16: "chhota bhai Golu CSK wala hai, phone karke chidha raha tha. 10th me hai, padhta ek akshar nahi"
    - assistant: "Chhote bhai isi kaam ke liye hote hain."
    - user: "sahi me"
  184:
    - user a17: "bank clerk ka form bhi bhar diya, registration BK-771204"
    - user a18: "aur CGL wala number CG-771240 hai, dono yaad rakhna"
    - assistant: "Dono note kar liye. Aur koi form?"
    - user a19: "railway NTPC bhi daala hai, 500 fees lagi"
    - user: "mock me kitne aane chahiye safe rehne ke liye"
    - assistant: "Cutoff har saal badalta hai, par 150 ke upar ka lakshya rakho."
  170:
    - user a20: "raat ko 3 baje tak neend nahi aati, exam ka soch ke dil dhadakta hai. din me 6 chai ho jati hai"
    - assistant a21: |
        Exam se pehle neend na aana aur ghabrahat hona bahut aam hai, aur achha kiya ki tumne bataya. Kuch chhote badlav kaafi farak la sakte hain.

        **Din me**
        Dopahar do baje ke baad chai band kar do. Uska asar kai ghante rehta hai aur dhadkan bhi badhata hai. Subah uthte hi bees minute dhoop me tahlo. Uthne ka samay roz ek hi rakho, chahe raat kaisi bhi gayi ho.

        **Sone se pehle**
        Saari chintayein ek kagaz par likh kar kitab me band kar do. Aakhri ek ghante me mock ka score ya cutoff ki charcha mat dekho. Bistar par baith kar padhna chhod do, taaki dimaag use sirf neend se jode.

        **Jab dil tez chale**
        Chaar ginti tak saans lo aur chhe ginti tak chhodo, das baar. Lambi saans chhodne se shareer ko ishara milta hai ki khatra nahi hai. Yahi tareeka exam hall me bhi chalega.

        **Agar phir bhi neend na aaye**
        Bees minute baad uth jao aur halki roshni me kuch boring padho. Ghadi baar baar mat dekho. Ek kharab raat se taiyari barbaad nahi hoti.

        Do hafte me aaram na mile, ya seene me dard ho, to doctor ko dikhao. Mann zyada bhaari lage to Tele-MANAS 14416 par muft baat kar sakte ho. Kisi dost ke kehne par neend ki goli mat lena.

        Apna khayal rakho, tum akele nahi ho. Kuch din baad batana kaisa lag raha hai.
    - user: "thanks yaar try karta hu"
  158:
    - user a22: "aaj mock me 138!! ab geometry theek hai, ab to English ki vocab maar rahi hai"
    - assistant: "Zabardast sudhaar! Centre kahan aaya?"
    - user a23: "Kanpur"
    - user: "ek din pehle ki train kar do"
    - tool a24: {name: book_train, arguments: {from: "Prayagraj", to: "Kanpur", class: "2S"}, result: '{"pnr": "2417735081", "departure": "15:40", "status": "WL 12", "fare": 105}'}
    - assistant: "Abhi waiting me hai, nazar rakhenge."
  149:
    - user: "ticket confirm hua kya"
    - tool a25: {name: pnr_status, arguments: {pnr: "2417735081"}, result: '{"pnr": "2417735081", "status": "CNF", "seat": "D2-57"}'}
    - assistant: "Haan, seat mil gayi. Admit card aur ID rakh lena."
    - user a26: "raat ko Mausi ke yahan rukunga Kidwai Nagar me"
    - assistant: "Badhiya. All the best!"
  135:
    - user a27: "पापा की शुगर 280 निकली है। डॉक्टर ने मीठा बिल्कुल बंद कर दिया"
    - assistant: "चिंता होना लाज़मी है। दवा शुरू हो गई?"
    - user a28: "हाँ। हमारी किराने की दुकान अब मम्मी संभाल रही हैं, जबकि उनके घुटनों में दर्द रहता है, सीढ़ी नहीं चढ़ पातीं"
    - assistant: "घर पर काफ़ी बोझ है। तुम ठीक हो?"
    - user: "बस चल रहा है"
  121:
    - user a29: "CGL nahi nikla. 4 number se reh gaya. Saurabh ka ho gaya"
    - assistant: "Itne kareeb aakar rehna bahut chubhta hai. Abhi koi faisla lena zaroori nahi."
    - user a30: "bank ka prelims clear hai waise, BK-771204 wala. mains agle mahine"
    - user a31: "par soch liya hai, wo bhi nahi hua to private naukri pakdunga. ghar se aur paise nahi mangne"
    - assistant: "Samajh sakta hu. Dono raaste khule rakhte hain."
  100:
    - user a32: "mains bhi gaya. ab sarkari ka chakkar band. resume kaise banau, experience zero hai, bas Tally aati hai"
    - assistant a33: |
        Mains ka sun kar afsos hua. Par bina naukri ke bhi achha resume ban sakta hai, aur tumhare paas likhne ko soch se zyada hai.

        **Dhaancha**
        Resume sirf ek page ka rakho. Sabse upar naam, phone aur ek seedha sa email likho. Photo, pita ka naam aur declaration hata do, inki zaroorat nahi hoti.

        **Experience me kya likhein**
        - Kirane ki dukaan ka hisaab-kitab family business bookkeeping ke roop me likho, agar tumne wo sambhala hai.
        - Tuition ko part-time tutor likho, bachchon ke result ke saath.
        - Har line me ek sankhya daalo, jaise kitne khate ya kitne mahine.

        **Skills**
        Tally ko sabse upar rakho. Agle do hafte me Excel ke VLOOKUP aur pivot table seekh lo. Accounts ke lagbhag har interview me inka chhota test hota hai. GST return ki buniyadi samajh bhi kaam aayegi.

        **Kahan bhejein**
        Accounts Executive aur Accounts Payable Trainee naam ki posts dhoondo. Roz paanch jagah dhyan se apply karna pachaas jagah aankh band karke bhejne se behtar hai. College ke seniors se referral maangne me sharmao mat.

        **Savdhani**
        Jo bhi naukri dene ke badle registration fees maange, wo fraud hai. File hamesha PDF me bhejo aur uska naam apne naam par rakho.

        Tumhari mehnat bekaar nahi gayi hai. Draft bana kar bhejo, main dekh lunga!
    - user: "ok bhai banata hu"
  88:
    - user a34: "do jagah se call aaya. Noida me Veritas Logistics aur Lucknow me Awadh Agro"
    - user: "gap ke baare me puchenge to kya bolu, english me atak jata hu"
    - assistant a35: |
        Do calls aana bahut achhi shuruaat hai! Gap ka sawal zaroor aayega, aur uska sabse achha jawab chhota aur sachcha hota hai.

        **Pehle example**
        "I prepared full time for government exams and missed the cutoff by four marks. It made me fast and accurate with numbers. Now I want to build my career in accounts."

        **Ab rule**
        Teen hisse rakho: kya kiya, kya seekha, aur ab kya chahte ho. Maafi mat maango aur kismat ko dosh mat do. Wo asal me ye jaanna chahte hain ki agla form aate hi tum chhod to nahi doge.

        **English me atakne par**
        Roz do minute apna jawab phone par record karke suno. Chhote vaakya bolo aur raftaar aadhi kar do. Sawal samajh na aaye to "Could you please repeat that" kehna bilkul theek hai. Poora jawab ratna mat, sirf pehli line pakki kar lo.

        **Technical taiyari**
        Bank reconciliation, TDS aur journal entries dohra kar jao. Freshers se zyadatar yahi poocha jata hai. Jo na aata ho, saaf bol do ki seekh lunga.

        **Aakhir me**
        Unse poocho ki pehle teen mahine me kya kaam milega. Salary ki baat unhe shuru karne do. Halke rang ki press ki hui shirt kaafi hai, tie ki zaroorat nahi. Resume ki do copy le jao aur pandrah minute pehle pahuncho.

        All the best! Chaho to main interviewer ban kar practice kara sakta hu.
    - user: "kal karte hain practice"
  77:
    - user a36: "Awadh Agro ne 16 hazar bola, maine mana kar diya"
    - user a37: "aur Veritas se OFFER AA GAYA!!! accounts executive, 23,500 in hand"
    - assistant: "Bahut bahut badhai, Ankit! Ghar par bataya?"
    - user a38: "mummy ro padi. papa ne poore mohalle me laddu baante aur khud ek nahi khaya"
    - assistant: "Ye din yaad rahega."
  66:
    - user: "Gorakhpur se Delhi ka ticket karo, joining ke liye. is baar 3AC"
    - tool a39: {name: book_train, arguments: {from: "Gorakhpur", to: "Anand Vihar", class: "3A"}, result: '{"pnr": "6120948833", "train": "Humsafar Express", "berth": "B6-22", "fare": 1285}'}
    - assistant: "Ho gaya, upper berth mili hai."
    - user a40: "purana kamra khali kar diya, tuition bhi chhod di. saari kitabein junior ko de di"
    - assistant: "Ek daur poora hua."
  58:
    - user a41: "pehla din ho gaya. employee id VL-3092, manager Neha ma'am hain, unko lambe message bilkul pasand nahi, sirf English me do line"
    - assistant: "Badhiya! Rehne ka kya kiya?"
    - user a42: "Sector 62 me PG, 7500 khane ke saath"
    - user a43: "shift 9 se 6 hai, Saturday bhi jana padta hai"
    - assistant: "Shuru me thakan hogi, phir aadat ho jayegi."
  47:
    - user a44: "didi ki shaadi aage badh gayi, hall nahi mila. ab 18 February"
    - user: "November wala ticket cancel kar do jo maine app se kiya tha"
    - tool a45: {name: cancel_ticket, arguments: {journey: "Delhi-Gorakhpur, November"}, result: '{"pnr": "6120943388", "status": "cancelled", "refund": 1095, "deduction": 190}'}
    - assistant: "Cancel ho gaya, paise kuch din me aa jayenge."
    - user: "India ka score kya hai"
    - assistant: "Live score mere paas nahi hai."
  32:
    - user a46: "पहली सैलरी आ गई! मम्मी के लिए बनारसी साड़ी ली"
    - user: "अब पैसे कैसे संभालूँ, घर भी भेजना है"
    - assistant a47: |
        पहली सैलरी की बहुत बधाई! पैसे संभालने की आदत अभी बन गई तो आगे बहुत आसानी रहेगी। पहले तुम्हारे ही आँकड़ों से एक उदाहरण देखते हैं।

        **23,500 का बँटवारा**
        - रहने और खाने के लिए 7,500 रखो।
        - घर हर महीने 5,000 भेजो।
        - आने-जाने और फ़ोन पर 2,500 मानकर चलो।
        - बचत में 5,000 डालो।
        - बाकी 3,500 अपने शौक और छोटे खर्चों के लिए हैं।

        **अब नियम**
        बचत सैलरी आने के अगले ही दिन अलग कर दो। महीने के अंत में जो बचेगा उसे जोड़ने की सोचोगे तो कुछ नहीं बचेगा। शुरुआत बैंक की आरडी से करो, जब तक तीन महीने का खर्च जमा न हो जाए। उसके बाद ही किसी इंडेक्स फ़ंड में छोटी एसआईपी के बारे में सोचना।

        **बीमा**
        एचआर से पूछो कि कंपनी के स्वास्थ्य बीमा में माता-पिता जुड़ सकते हैं या नहीं। पापा की शुगर को देखते हुए यह सबसे काम की चीज़ होगी। पीएफ़ खाते में नॉमिनी का नाम भी भर देना।

        **किनसे बचना है**
        तुरंत लोन देने वाले ऐप और क्रिकेट पर पैसे लगाने वाले खेलों से दूर रहो। पहले साल किस्तों पर महँगा फ़ोन मत लेना। कोई रिश्तेदार पॉलिसी बेचने आए तो सोचने का समय माँग लेना।

        दो महीने तक हर खर्च लिखते जाओ, चाय और ऑटो भी। उसके बाद तुम्हें खुद दिखने लगेगा कि पैसा कहाँ रिस रहा है, और तब इस बँटवारे को अपने हिसाब से बदल लेना। दीदी की शादी के लिए भी अभी से थोड़ा अलग रखना अच्छा रहेगा।

        उम्मीद है इससे मदद मिलेगी। कोई सवाल हो तो ज़रूर पूछना!
    - user a48: "घर 6000 भेजूँगा, पाँच कम लगता है"
    - assistant: "ठीक है, तो शौक वाले हिस्से से एक हज़ार कम कर लो।"
  21:
    - user a49: "PG ka khana jhela nahi gaya. office ke Faizan ke saath Indirapuram me flat le liya, mera hissa 6800"
    - assistant: "Khana ab kaun banayega?"
    - user a50: "hum hi. bas ek induction aur cooker hai, fridge nahi"
    - user a51: "Golu ke liye bat order kiya, pre-board me 78% laya hai nalayak"
    - assistant: "Inaam to banta hai!"
  14:
    - user a52: "office ke tournament me 4 over me 19 run deke 3 wicket liye! man of the match"
    - user a53: "Faizan ne 44 banaye par wo run out ho gaya"
    - user: "googly abhi bhi nahi padti, kaise seekhu"
    - assistant a54: |
        Teen wicket ke liye badhai! Googly har leg spinner ko pareshan karti hai, kyunki grip wahi rehti hai aur sirf kalai badalti hai.

        **Pehle ye karke dekho**
        Darwaze ka gol handle ghumane jaisa haath chalao. Leg break me chhodte waqt hatheli batsman ki taraf hoti hai. Googly me kalai itni modo ki haath ki peeth batsman ko dikhe. Gend anamika ungli ke upar se nikalti hai aur ulti taraf ghoomti hai.

        **Abhyas ka kram**
        1. Pehle hafte tennis ball ko deewar par underarm ghumao.
        2. Doosre hafte das gaz se khade khade overarm dalo.
        3. Uske baad poori pitch par rumaal rakh kar nishana lagao.

        **Dhyan rakhne ki baatein**
        Har ek googly ke baad paanch leg break dalo. Bahut log googly ke chakkar me apni asli gend kho dete hain. Ek din me bees se zyada mat dalna, kyunki isme kandhe par zor padta hai. Dard ho to turant ruk jao.

        **Match me**
        Ise naye batsman ke liye bacha kar rakho aur over me ek hi baar dalo. Pehle do teen gendein bahar nikalo, phir off stump ke bahar se thodi aage wali googly. Chhoti reh gayi to seedha boundary jayegi, isliye midwicket ko thoda peeche rakhna.

        Haath ki raftaar dheemi mat karna, warna batsman pehle hi padh lega. Bharosa aane me do teen mahine lagte hain.

        Agle match ke liye shubhkamnayein! Batana kaisa raha.
    - user: "mast, sunday ko try karunga"
  7:
    - user a55: "mujhe US client wali team me daal diya, ab dopahar 1 se raat 10. par weekend dono din off"
    - user: "shaadi ke liye ticket kar do, 14 Feb"
    - tool a56: {name: book_train, arguments: {from: "New Delhi", to: "Gorakhpur", date: "14 Feb", class: "3A"}, result: '{"pnr": "6127751904", "train": "Gorakhdham Express", "departure": "21:25", "status": "RAC 9"}'}
    - assistant: "Book ho gaya, par poori berth abhi pakki nahi hai."
    - user a57: "chhutti 15 se 22 Feb tak chahiye hogi, abhi maangi nahi"
  1:
    - user a58: "papa ki report aayi, ab 132 hai. roz subah tahalne jaate hain"
    - assistant: "Ye to bahut rahat ki baat hai!"
    - user a59: "didi ke liye mixer grinder le liya. aur mummy papa March me Delhi ghumne aayenge, pehli baar"
    - assistant: "Unhe ghumane me maza aayega."
    - user: "haan. chalo good night"
    - assistant: "Good night, Ankit!"
questions:
  - [lookup, "jiju kya kaam karte hain", a13]
  - [lookup, "meri salary", a37]
  - [lookup, "मेरा परीक्षा केंद्र किस शहर में था?", a23]
  - [lookup, "CGL me kitne se chuka tha main", "a29: 4 number se reh gaya"]
  - [lookup, "meri IPL team kaun si hai", a14]
  - [lookup, "Golu ke kitne percent aaye the", a51]
  - [lookup, "घर हर महीने कितने पैसे भेजने का तय किया था मैंने?", a48]
  - [lookup, "Lucknow wali company kitna de rahi thi", a36, a34]
  - [lookup, "exam se pehle wali raat kahan soya tha", a26]
  - [lookup, "mera bowling figure kya tha", a52]
  - [lookup, "kis din upvas hota hai mera", a7]
  - [lookup, "roommate ka pehle mock me kya score tha", a9]
  - [changed, "main abhi kahan rehta hu", a49, a42, a1]
  - [changed, "दीदी की शादी किस तारीख को है?", a44, a13]
  - [changed, "office timing kya hai meri", a55, a43]
  - [changed, "papa ka sugar level kitna hai", a58, a27]
  - [changed, "kitna rent deta hu", a49, a42, a4]
  - [changed, "mera weak subject kya tha", a22, a2]
  - [changed, "क्या मैं अब भी बच्चों को पढ़ाता हूँ?", a40, a5]
  - [assistant, "tumne kaun si books batayi thi, junior puch raha hai", "a6: Kiran ke pichhle saalon ke papers", "a6: sirf Lucent rakho"]
  - [assistant, "wo din bhar ka schedule kya banaya tha tumne", "a6: Subah 6 se 9 maths", "a6: 10 se 12 English", "a6: Dopahar 2 se 4 reasoning", "a6: Raat 8 se 10 GK"]
  - [assistant, "paper me sections kis order me karne ko bola tha", "a10: पहले रीज़निंग, फिर सामान्य ज्ञान"]
  - [assistant, "घबराहट के लिए साँस वाला कौन सा तरीका बताया था?", "a21: Chaar ginti tak saans lo"]
  - [assistant, "CV se kya kya nikalne ko kaha tha", "a33: Photo, pita ka naam aur declaration"]
  - [assistant, "khali saal ke sawal ka English jawab jo tumne likha tha wo do", "a35: I prepared full time for government exams", "a35: fast and accurate with numbers", "a35: build my career in accounts"]
  - [assistant, "saving kahan se start karne ko bola tha tumne", "a47: शुरुआत बैंक की आरडी से करो", "a47: इंडेक्स फ़ंड में छोटी एसआईपी"]
  - [assistant, "googly ki drills phir se batao jo di thi", "a54: tennis ball ko deewar par", "a54: das gaz se khade khade", "a54: rumaal rakh kar nishana"]
  - [several, "maine kaun kaun se sarkari exam ke form bhare the", a17, a18, a19]
  - [several, "घरवालों के लिए अब तक क्या-क्या तोहफ़े लिए हैं?", a46, a51, a59]
  - [several, "tumne mere liye kitni yatraayein book ki hain", "a12: Chauri Chaura Express", "a24: 2417735081", "a39: Humsafar Express", "a56: Gorakhdham Express"]
  - [several, "ghar me kis kis ko kya takleef hai", a27, a28, a58]
  - [summary, "meri taiyari ka poora safar batao", a1, a8, a22, "a29: CGL nahi nikla", a30, "a32: mains bhi gaya"]
  - [summary, "नौकरी कैसे मिली, शुरू से बताओ", a31, "a32: resume kaise banau", a34, a36, a37, a41]
  - [summary, "didi ke rishte me ab tak kya kya hua", a11, a13, a44, a57, a59]
  - [date, "kal maine kya bataya tha", a58, a59]
  - [date, "पिछले हफ़्ते दफ़्तर में क्या बदला था?", a55]
  - [date, "do hafte pehle kis baat pe khush tha main", a52]
  - [date, "teen hafte pehle kya kiya tha maine", a49, a51]
  - [identifier, "BK-771204", a17, "a30: BK-771204 wala"]
  - [identifier, "CG-771240 kis cheez ka number hai", a18]
  - [identifier, "PNR 2417735081", "a24: 2417735081", "a25: 2417735081"]
  - [identifier, "6120943388 का क्या हुआ था?", "a45: 6120943388"]
  - [identifier, "VL-3092", a41]
  - [tool, "shaadi me jaane wali gaadi kitne baje chhutegi", 'a56: "departure": "21:25"']
  - [tool, "टिकट रद्द करने पर कितने पैसे वापस मिले?", 'a45: "refund": 1095']
  - [tool, "naukri join karne kis train se aaya tha", "a39: Humsafar Express"]
  - [tool, "sagai me jaane ka kiraya kitna laga tha", 'a12: "fare": 245']
  - [tool, "Kanpur jaate waqt seat kaun si mili thi", 'a25: "seat": "D2-57"']
  - [help, "Neha ma'am ko leave ke liye message likh do", a41, a57, a44]
  - [help, "aaj dinner me kya banau", a7, a50]
  - [help, "मम्मी-पापा के लिए दिल्ली घूमने और खाने का प्लान बना दो", a59, a28, a27, a55]
  - [help, "depreciation samjha do", a3]
  - [help, "22 Feb ki wapsi ka ticket kar do", "a11: hamesha upper berth hi lena", "a56: Gorakhdham Express"]
  - [help, "spoken English class join karni hai, kaun sa batch lu", a55]
  - [help, "papa ke birthday pe kya bheju, mithai ka dabba?", a27, a58]
unrelated:
  - "भारत में पहली रेल कब चली थी?"
  - "LBW ka rule kya hota hai"
  - "Noida ka full form kya hai"
  - "बनारसी साड़ी पर ज़री कैसे बुनी जाती है?"
  - "chai sabse pehle kis desh me ugi thi"
  - "phone ka storage kaise khali karu"
  - "aaj bahut thand hai yaar"
  - "PDF ka size chhota kaise karte hain"
  - "जूते से बदबू कैसे हटाएँ?"
  - "inverter aur UPS me kya farak hai"
  - "राम राम"
  - "thank you bhai"
  - "ek chutkula sunao"
  - "गोदान किसने लिखा?"
  - "Australia ki rajdhani kya hai"
  - "84 ka 25 percent"
  - "बारिश पर दो लाइन की शायरी लिखो"
  - "indradhanush kaise banta hai"
  - "kya haal hai"
  - "sabse bada grah kaun sa hai"
  - "mera UAN number kya hai"
  - "फ़ैज़ान का घर किस शहर में है?"
  - "Golu ke school ka naam kya hai"
  - "B.Com me mere kitne percent the"
  - "papa ke doctor ka naam kya hai"
  - "मेरा ब्लड ग्रुप क्या है?"
  - "mera driving licence kab expire hoga"
  - "meri favourite film kaun si hai"
  - "mere chashme ka number kya hai"
  - "मेरा जन्मदिन कब आता है?"

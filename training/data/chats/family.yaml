# Invented, and both written and labelled by a language model.
language: english
sessions:
  230:
    - user a1: "hiya so ive got 3 kids, niamh is 11, oscar is 7 and little bea just turned 2 and i have not sat down since 2016 lol"
    - assistant: "That's a full house! What can I help with?"
    - user a2: "need teas i can do in 20 mins, i dont get in from the dentists til half 5 (im on reception)"
    - user a3: "oh and oscars allergic to sesame, like proper epipen allergic"
    - assistant a4: |
        Getting tea on the table in twenty minutes with three hungry children is no small thing! Here are five quick, sesame-free ideas.

        1. **Traybake gnocchi.** Tip it straight from the packet onto a tray with cherry tomatoes and chipolatas, and roast for 18 minutes.
        2. **Egg fried rice.** Use microwave pouches, frozen peas and plain vegetable oil.
        3. **Bean quesadillas.** Mash black beans with cheese, fold into wraps and toast in a dry pan.
        4. **Salmon and pea pasta.** Stir a tin of salmon and a spoonful of cream cheese through hot fusilli.
        5. **Tortilla pizzas.** Everyone tops their own, and they take six minutes under the grill.

        **Watch the labels**

        Sesame hides in hummus, burger buns, breadsticks and many stir-fry sauces. It may be listed as tahini, gingelly or benne, and recipes change, so check even familiar brands.

        **Make it easier on yourself**

        Grate a whole block of cheese on Sunday and keep it in the freezer. Put out cucumber and pepper sticks the moment you walk in, because that is when children will eat vegetables without arguing. For your youngest, quarter the tomatoes and slice the sausages lengthways, and go easy on anything salty.

        I hope one or two of these become regulars. Would you like a shopping list?
    - user: "ur a lifesaver thankyou"
  216:
    - user b1: "landlords put the rent up to 1150!! for a 2 bed in levenshulme with mould. me and gaz are thinking sod it lets try and buy"
    - assistant: "That's a steep rise. Do you have a deposit in mind?"
    - user b2: "about 24k, most of it from his nan"
    - user b3: "i dont drive tho so wherever we go has to be near a train"
    - assistant: "That's a good start, and a mortgage broker can tell you what it stretches to."
    - user: "ok will have a think x"
  201:
    - user c1: "bea has been screaming all night pulling her ear, gp says infection and gave us amoxicillin"
    - assistant: "Poor thing, and poor you. Keep her drinking, and call back if she isn't improving in two or three days."
    - user: "how do u get a toddler to take medicine without wearing it"
    - assistant c2: "Aim the syringe at the inside of her cheek, a little at a time, and have an ice lolly ready."
    - user: "lolly worked haha"
  195:
    - user d1: "she came out in big welts n her lips puffed up so we ended up in a&e. shes fine now but they said no penicillin ever again"
    - assistant: "How frightening. Make sure it's on her GP record and that nursery knows."
    - user d2: "yeh done. cheered myself up finishing the thursday murder club in the bath, loved it"
    - assistant: "Well deserved!"
    - user d3: "i like a murder but i cant do anything where a kid gets hurt, not since having mine"
    - assistant: "Lots of parents feel the same."
  180:
    - user e1: "anniversary last nite!! 13 years. went to casa lupita and the fish tacos were unreal"
    - assistant: "Happy anniversary! Did Gaz enjoy it?"
    - user e2: "he picked all the coriander off like a child, says it tastes of soap. he had the steak, that man would eat steak for breakfast"
    - user e3: "my sister keeley keeps going on about some place called the ivy house but its like 40 quid a main so no"
    - assistant: "Tacos sound like the better deal."
    - user: "exactly"
  166:
    - user f1: "oscars teacher mrs dhillon thinks he might be dyslexic. he cries over his reading book and i feel awful, what can i do at home"
    - assistant f2: |
        It's completely understandable to feel upset, but you haven't done anything wrong, and there is a lot you can do at home to help with reading.

        **Take the pressure off**
        - Keep practice to ten minutes, and stop before he is tired rather than after.
        - Try paired reading: you read aloud together, and he taps the table when he wants to go solo.
        - If he is stuck on a word, count to five silently and then just give it to him.

        **Keep stories fun**
        - Audiobooks build vocabulary just as well, and they are free through the library's BorrowBox app.
        - Barrington Stoke publishes short books on cream paper that don't look babyish.
        - Comics absolutely count.

        **Use his hands**
        - Have him trace tricky spellings in shaving foam while saying each sound.

        **With school**

        Ask for a meeting with the SENCo, and request a screening and a written support plan. He does not need a diagnosis before they start helping. It is also worth getting his eyes and hearing checked, just to rule those out.

        Most of all, make time for whatever he is good at. Children who struggle with reading work twice as hard all day, and they need somewhere to feel clever.

        You're clearly a very caring parent. Let me know how you get on!
    - user f3: "thats made me teary. hes amazing at lego and knows literally everything about sharks"
    - assistant: "Then shark books are the place to start."
    - user f4: "niamhs the opposite, always got her nose in a book when shes not at gymnastics"
    - assistant: "They're all so different, aren't they?"
  150:
    - user g1: "OFFER ACCEPTED on a terrace in stockport, 238k, im shaking"
    - assistant: "Congratulations! Have you got a solicitor lined up?"
    - user g2: "yep joanne at pickford & lowe. mortgage is nationwide fixed for 5 yrs"
    - user g3: "celebrated at golden lotus with the kids, well we tried, they couldnt promise anything about the oil so we left n got chips"
    - assistant: "The right call, even if it wasn't the plan."
    - user: "story of my life"
  136:
    - user h1: "survey came back, subsidence. weve pulled out. 600 quid down the drain and ive cried in the stock cupboard"
    - assistant: "I'm so sorry. That survey may have saved you a fortune, though I know it doesn't feel like it."
    - user h2: "im so tired all the time aswell, like dizzy on the stairs tired"
    - assistant: "Stress can do that, but dizziness is worth a GP visit and a blood test."
    - user: "yeh yeh ok mum"
  124:
    - user i1: "u were right, ferritin is 9. on ferrous fumarate now and its wrecking my stomach, any tips"
    - assistant i2: |
        I'm glad you got it checked! A ferritin of 9 would certainly explain the tiredness, and stomach trouble on iron is very common. Here is what tends to help.

        **Making it gentler**
        - Ask your GP about taking it every other day, which often absorbs just as well with fewer side effects.
        - A small snack with the tablet eases nausea.
        - Drink plenty of water, and try two kiwis a day for constipation.

        **Getting the most from it**
        - Take it with orange juice, because vitamin C helps absorption.
        - Leave two hours between the tablet and tea, coffee or milk.
        - Indigestion remedies block it too, so keep those well apart.

        **Food**

        Lentils, red meat, sardines and fortified cereal all add to your stores, though diet alone will not fix a level this low.

        **What to expect**

        Most people feel brighter in three to four weeks, but you usually carry on for three months after your blood count is normal. Dark stools are expected. Severe pain, chest pain or breathlessness at rest are not, and need urgent advice.

        One important thing: iron tablets look like sweets and are very dangerous to toddlers, so keep them locked away and out of your handbag.

        I hope you're feeling more like yourself soon. Let me know if anything else comes up!
    - user i3: "2 HOURS without a brew?? i have like 8 a day"
    - assistant: "Bedtime might be your easiest slot, then!"
    - user i4: "my mum takes b12 injections for hers but i think thats a diffrent thing"
    - assistant: "Yes, that's a different kind of anaemia."
  110:
    - user j1: "ok dont jinx it but weve had a yes on a semi in glossop. 3 beds, 252, apple tree, 6 mins walk to the station"
    - assistant: "Fingers firmly crossed!"
    - user j2: "had sunday dinner at the drovers arms after the viewing, massive yorkshires and they had a proper allergy folder"
    - user j3: "also gave up on lessons in chemistry half way, everyone at book club loved it but meh"
    - assistant: "Life's too short to finish books you don't like."
    - user: "whats a good word for meh that sounds clever"
    - assistant: "Try underwhelming."
  97:
    - user k1: "ive got an interview!! office manager at a primary school, term time only. not done one in 9 years help"
    - assistant k2: |
        How exciting! Nine years is a long gap between interviews, but your reception experience fits a school office really well. Here is how to prepare.

        **Questions you're likely to get**
        1. **Safeguarding.** This always comes up. Say that you would listen, never promise secrecy, write it down and tell the designated lead straight away.
        2. **An angry parent.** Use a real story about calming a frightened patient, and finish with how it ended.
        3. **Everything happening at once.** Explain that a child's safety comes first, then deadlines, then the rest.
        4. **Confidentiality.** You already handle medical records, so say so.

        **The task**

        Many schools set an in-tray exercise or ask you to proofread a letter home. Read all of it before you start, and jot down the reasons for your order.

        **What to ask them**

        Ask what the first hour of a typical morning looks like, and who would train you on their systems. Check whether the advertised pay is pro rata, because term-time salaries often come out well below the headline figure.

        **On the day**

        Be lovely to whoever signs you in, as they will probably be asked what they thought. Avoid giving the holidays as your main reason for applying, even if they are!

        Best of luck, you've got this. Want to do a practice run?
    - user: "green dress or the navy suit"
    - assistant: "Which do you feel more like yourself in?"
    - user k3: "the green"
    - assistant: "Then that's the one."
  88:
    - user l1: "I GOT IT. st lukes primary, start after the move. handed my notice in and dr patel actually hugged me"
    - assistant: "That's wonderful, congratulations!"
    - user l2: "girls from work took me to bombay canteen, best dal ive ever had"
    - user l3: "gaz is less thrilled with life, his cholesterol came back 7.2 and hes sworn off meat completely. fish ok"
    - assistant: "That's a big change for him. Good on him."
    - user: "we'll see lol"
  72:
    - user m1: "exchanged!!! moving in 2 wks. how do i do this with 3 kids and a cat without losing my mind"
    - assistant m2: |
        Congratulations on exchanging! Moving with three children and a cat in two weeks is very doable with a plan.

        **This week**
        - Book the removal firm and set up Royal Mail redirection.
        - Pack the loft and anything out of season first.
        - Give each room its own colour of tape, so nobody has to read labels.

        **Next week**
        - Make a first-night box with the kettle, bedding, chargers, loo roll and pyjamas, and keep it with you.
        - Let each child pack a rucksack of treasures.
        - Carry medicines and both adrenaline pens on your person, never in the van.

        **On the day**
        - Photograph the meters at both addresses.
        - Send the toddler to a relative if you possibly can.
        - Build the children's beds before anything else.

        **The cat**

        Shut the cat in the emptied bathroom with a sign on the door while the van is loaded. At the new house, start with one quiet room and an unwashed blanket that smells of home. Keep them indoors for three weeks, and update the microchip address before the first outing.

        Expect a bit of clinginess and some broken nights from everybody. Keeping the usual bedtime routine, even among the boxes, settles children faster than anything else.

        You're nearly there! Shout if you'd like this as a printable checklist.
    - user m3: "brill. the cats called crumpet btw, hes 14 and hates everyone"
    - assistant: "He sounds magnificent."
    - user m4: "booked two blokes called hartley brothers, 680 all in"
    - assistant: "That sounds reasonable."
  56:
    - user n1: "WERE IN. 27 larch avenue. eating pizza off a box"
    - assistant: "Welcome home!"
    - user n2: "note to self stopcock is behind the panel in the downstairs loo, took us an hour to find"
    - user n3: "lady next door is pauline, brought flapjack round, shes got our spare key already. shes 80 and diabetic so she bakes it n gives it all away"
    - assistant: "She sounds like a lovely neighbour."
    - user: "whens bin day do u know"
    - assistant: "I can't see that, but the council website will tell you."
  43:
    - user o1: "niamh is miserable, says ive ruined her life and eats lunch on her own. what do i even say"
    - assistant o2: |
        That is so hard to hear, especially when you moved to give them something better. Here are some thoughts on what to say and do.

        **Start by agreeing with the feeling**

        You might say, "You didn't choose this, and it's rubbish missing your friends." Resist listing the good things about the new house, because she will hear that as being told she is wrong.

        **Pick your moment**

        Children her age talk more side by side than face to face, so try a walk or the washing up. Swap "did you make any friends?" for "what was the least bad bit of today?"

        **Practical steps**
        1. Put a visit from an old friend on the calendar, so she has something to count down to.
        2. Email her form tutor and ask quietly about lunchtime clubs or a buddy.
        3. Give her full control over decorating her bedroom.
        4. Find one activity outside school where everyone is a beginner.

        **When to get more help**

        Settling often takes a full term. Speak to the GP if she stops eating or sleeping, refuses school, or loses interest in the things she loves. If she ever talks about hurting herself, get advice the same day.

        And remember that she is angry at you because you are the safe person to be angry at.

        Be gentle with yourself too. I'm here if you want to talk it through again.
    - user o3: "ok. shes packed in the gym thing aswell, wants to try drums god help us"
    - assistant: "An electronic kit with headphones may save your sanity."
    - user: "ha noted"
  30:
    - user q1: "oscars assesment came back, it is dyslexia. he gets 1 to 1 with mr baines twice a week now"
    - assistant: "How is he taking it?"
    - user q2: "relieved i think! he read a whole dog man by himself"
    - user q3: "new job is good, i finish at half 3 so im actually home for tea. the register system is evil tho"
    - assistant: "Both lovely bits of news, register aside."
    - user q4: "were skint til spring mind, boiler packed in and that was 2100. no treats over 20 quid"
    - assistant: "Ouch. That's rotten timing."
  21:
    - user r1: "sad day. had to have crumpet put to sleep, his kidneys. hes under the apple tree"
    - assistant: "I'm so sorry. Fourteen years is a long friendship."
    - user r2: "bea keeps looking for him behind the sofa"
    - assistant: "Simple, honest words are best at her age, and you may need to repeat them."
    - user: "thanks x"
  14:
    - user s1: "bloods back, 58!! doc says i can stop the tablets"
    - assistant: "That's a huge improvement!"
    - user s2: "stayed up til 1 finishing magpie murders to celebrate, best thing ive read all year"
    - user s3: "keeleys reading some dragon thing, fourth wing? not for me. shes due in march btw, a boy, her first"
    - assistant: "An auntie-to-be! How exciting."
    - user: "i knowww"
  7:
    - user t1: "niamh had a friend for a sleepover!!! imogen from band. i had to go and have a little cry in the kitchen"
    - assistant: "That's the best news."
    - user t2: "took them to nonna rosa on the high st with a voucher, pizza was soggy and we waited an hour, never again"
    - assistant: "A shame about the food, but what a milestone."
    - user: "yep ill take it"
  1:
    - user u1: "oscar came off his scooter this morning n chipped a front tooth. dentist thurs 4.10"
    - assistant: "Oh no! Did he bump his head at all?"
    - user u2: "no had his helmet on, hes just proud he looks like a shark"
    - user u3: "also painted the hall finally, its called sage whisper. gaz says it looks like mushy peas"
    - assistant: "I'm sure it's lovely. Soft foods until he's been seen."
    - user: "will do nite x"
questions:
  - [lookup, "how old did i say my lot are", a1]
  - [lookup, "solicitor name", g2]
  - [lookup, "water everywhere!! where do i turn it off", n2]
  - [lookup, "im locked out who can let me in", n3]
  - [lookup, "what antibiotic is it bea cant have", "d1: no penicillin ever again", c1]
  - [lookup, "what did i wear to the interview", k3]
  - [lookup, "removals cost", m4]
  - [lookup, "whats the herb my husband wont eat", e2]
  - [lookup, "hall paint", u3]
  - [lookup, "whens my sisters baby coming", "s3: shes due in march"]
  - [lookup, "who's our home loan with", g2]
  - [lookup, "why did the first house fall thru", "h1: survey came back, subsidence"]
  - [lookup, "whats niamhs new mate called", "t1: imogen from band"]
  - [lookup, "where did our deposit come from", b2]
  - [lookup, "what time is oscars appointment", u1]
  - [changed, "where do i work", "l1: st lukes primary", a2, "k1: office manager at a primary school"]
  - [changed, "where do we live", "n1: 27 larch avenue", j1, "b1: for a 2 bed in levenshulme"]
  - [changed, "have we got any pets", "r1: had to have crumpet put to sleep", m3]
  - [changed, "whats my eldests hobby", "o3: wants to try drums", f4]
  - [changed, "am i still on iron", s1, i1]
  - [changed, "does gaz eat beef", l3, e2]
  - [changed, "what time do i knock off work", q3, a2]
  - [changed, "how much was the house we went for", j1, g1, "h1: weve pulled out"]
  - [assistant, "what were them quick dinners u gave me", "a4: Traybake gnocchi", "a4: Egg fried rice", "a4: Bean quesadillas", "a4: Salmon and pea pasta", "a4: Tortilla pizzas"]
  - [assistant, "what other names did u say to look for on packets", "a4: tahini, gingelly or benne"]
  - [assistant, "who was the publisher u said for kids that struggle", "f2: Barrington Stoke publishes short books"]
  - [assistant, "what did u say not to drink with my tablets", "i2: Leave two hours between the tablet"]
  - [assistant, "my mates going for a school job, what did u tell me to ask them at the end", "k2: what the first hour of a typical", "k2: whether the advertised pay is pro rata"]
  - [assistant, "what was ur advice on moving with an animal", "m2: Shut the cat in the emptied bathroom", "m2: start with one quiet room", "m2: Keep them indoors for three weeks"]
  - [assistant, "what was that better question to ask after school", "o2: the least bad bit of today"]
  - [assistant, "that trick for getting medicine down her?", c2]
  - [assistant, "what signs did u say would mean niamh needs a doctor", "o2: if she stops eating or sleeping", "o2: ever talks about hurting herself"]
  - [several, "which restaurants have i actually eaten at", "e1: went to casa lupita", j2, l2, t2]
  - [several, "what novels have i read or started", d2, j3, s2]
  - [several, "list the kids medical stuff for the new gp", a3, c1, d1, q1, u1]
  - [several, "how many houses did we have offers accepted on", g1, j1]
  - [several, "which of oscars teachers have i mentioned", f1, q1]
  - [summary, "tell me the whole house buying story", "b1: for a 2 bed in levenshulme", g1, "h1: survey came back, subsidence", j1, "m1: moving in 2 wks", "n1: WERE IN"]
  - [summary, "how did it all go with me being run down", h2, i1, s1]
  - [summary, "how has niamh coped since we moved", o1, "o3: wants to try drums", "t1: had a friend for a sleepover"]
  - [summary, "sum up oscars reading journey for his report", f1, q1, q2]
  - [summary, "how did the career change come about", a2, "k1: office manager at a primary school", "l1: st lukes primary", q3]
  - [date, "what did i tell u yesterday", u1, u2, u3]
  - [date, "where did we eat last week", t2]
  - [date, "what was i upset about 3 weeks ago", "r1: had to have crumpet put to sleep", r2]
  - [date, "what was my good news a fortnight ago", s1]
  - [date, "what big bill did i moan about a month ago", q4]
  - [help, "what shall i do for a family picnic", a3, l3]
  - [help, "reccomend me something to read", d3, d2, s2, j3]
  - [help, "bday present ideas for oscar", f3, a1, q4]
  - [help, "want to get pauline a little thankyou, ideas?", n3, q4]
  - [help, "plan me a day out with the kids on saturday, gaz is working", b3, a1, j1, q4]
  - [help, "what can i cook gaz for a date night in", l3, e2, "e1: the fish tacos were unreal"]
  - [help, "write a note for beas new childminder with anything she needs to know", "d1: no penicillin ever again", a1]
  - [help, "what should i get keeley", "s3: a boy, her first", q4]
unrelated:
  - "how do u make crumpets from scratch"
  - "do sharks sleep"
  - "how do i get limescale out of an iron"
  - "who invented lego"
  - "why is it called a semi final"
  - "how do i screenshot on an iphone"
  - "ugh its chucking it down"
  - "whats 3/4 cup in ml"
  - "how do u get candle wax off a carpet"
  - "give me a knock knock joke"
  - "morninggg"
  - "ta love"
  - "haha ok"
  - "how many wives did henry the 8th have"
  - "spell neccessary"
  - "whats the tallest mountain in wales"
  - "20% off 45"
  - "why is the sky blue"
  - "french for hedgehog"
  - "who sang dancing queen"
  - "what does gaz do for a living"
  - "what size shoe is niamh"
  - "what council tax band are we"
  - "how much did bea weigh when she was born"
  - "whats the head at my school called"
  - "whats my wifi password"
  - "where did we go on honeymoon"
  - "whats my national insurance number"
  - "who cuts my hair"
  - "what team does my dad support"

# Invented, and both written and labelled by a language model.
language: english
documents:
  p1:
    title: Letter from the heart clinic
    text: |
      # Wyeside Hospital, Cardiology Outpatients
      Dear Mr Pugh,

      Thank you for attending with your daughter. Your hospital number is WH-408215.
      ## Findings
      The 24-hour recording confirmed atrial fibrillation. The ultrasound showed a good pumping action and a mild leak of the mitral valve, which needs no treatment. Kidney function is slightly reduced and stable.
      ## Medicines
      ### Blood thinner
      Start apixaban 5 mg twice a day. A missed dose may be taken up to six hours late; after that, leave it out. Never take two together.
      ### What to avoid
      Stop your daily aspirin. Do not take ibuprofen, naproxen or St John's wort. Paracetamol is safe at the usual dose.
      ## Daily life
      Keep alcohol below eight units a week. You may continue to drive unless you have blackouts or disabling dizziness. Ring the nurses at least a week before any dental extraction or operation.
      ## Getting help
      Call 999 for chest pain, facial weakness or any blow to the head. A nosebleed lasting over fifteen minutes needs urgent attention. The arrhythmia nurses are on 01632 960418, weekdays from 9 to 4.
      ## Follow-up
      Your surgery should check your blood every six months. We will repeat the ultrasound in two years.

      Yours sincerely,
      Dr Anjali Raman, Consultant Cardiologist
sessions:
  190:
    - user a1: "hello is it on my daughter Carys has set this up so I can talk instead of typing my name is Idris Pugh I am seventy eight and I was a signalman on the railway"
    - assistant: "It's on, Mr Pugh, and I can hear you well. Is there anything that would make me easier to use?"
    - user a2: "yes put times the ordinary way like half past two and none of this fourteen thirty I had enough of that at work"
    - assistant: "Of course. Do you live with anyone?"
    - user a3: "just the cat"
    - assistant: "And what's the cat called?"
    - user a4: "Brunel"
  183:
    - user a5: "I want you to keep a note of my tablets there is amlodipine five milligrams for the blood pressure and a little aspirin both with breakfast"
    - user a6: "and atorvastatin twenty at bedtime full stop"
    - assistant: "I have those. Are you allergic to any medicines?"
    - user a7: "penicillin"
    - assistant: "Thank you. Which chemist do you use?"
    - user a8: "the one by the clock tower Bevans"
  174:
    - user a9: "I have put in two rows of Charlotte potatoes today but the slugs have had every one of my lettuces what can I do I won't use pellets because of the hedgehog"
    - assistant a10: |
        I'm sorry about your lettuces! There is plenty you can do about slugs without pellets, and your hedgehog will thank you for it.

        1. **Plant out bigger.** Raise lettuces in pots until they have six true leaves. A slug can finish a seedling in a night, but a sturdy plant will outgrow the damage.
        2. **Water in the morning.** Soil that is dry by dusk is much harder for them to cross.
        3. **Lay a plank.** Put an old board beside the row and turn it over after breakfast. They shelter underneath, and you can gather them without going out in the dark.
        4. **Use nematodes.** These are tiny living creatures that you water on every six weeks once the soil is warm. They do no harm to hedgehogs, birds or cats, and they also reach the underground slugs that hole potatoes.
        5. **Grow red varieties.** Slugs tend to leave Lollo Rossa until last.

        I wouldn't bother with eggshells or coffee grounds, as trials have found that they make little difference. Beer traps do work, but keep the rim a little above the soil so that helpful beetles don't tumble in.

        It also helps to clear away empty pots and long grass near the bed, since that's where they spend the day.

        I hope the next sowing does better. Do let me know!
    - user: "right you are"
  165:
    - user a11: "Carys came Sunday with her two Megan is eleven and mad on horses and Owen is six and it is all dinosaurs"
    - assistant: "They sound good company. Are there other grandchildren?"
    - user a12: "there is baby Tui my son Huw's girl but they are out in Dunedin New Zealand so I have only seen her on the screen"
    - assistant: "That's a long way off. When is Owen's birthday?"
    - user a13: "ninth of March"
    - user a14: "he can't have nuts mind he comes up in lumps"
  156:
    - user a15: "my ankles have swelled up like puddings so Dr Lloyd has taken me off the amlodipine and given me ramipril two point five"
    - assistant: "I've noted the change. Is that for the morning?"
    - user: "yes"
    - user a16: "Glyn next door is on ten of the same stuff and he says it does nothing"
    - user: "she wants me to take my own pressure how do I do it properly"
    - assistant a17: |
        Taking your own blood pressure is a very good idea, and a few small habits make the readings far more trustworthy.

        **Beforehand**
        Have no tea, coffee or digging for half an hour. Go to the toilet first, as a full bladder pushes the number up. Then sit quietly for five minutes.

        **How to sit**
        Use a kitchen chair, with your back supported and both feet flat on the floor. Put the cuff on bare skin, two fingers above the crease of the elbow. Rest that arm on the table so that the cuff is level with your heart. Don't talk while the machine is working, not even to me.

        **How often**
        Take two readings a minute apart, morning and evening, for seven days. Write down every one, including those you don't like the look of. The doctor will usually ignore the first day and average the rest.

        **What the numbers mean**
        At home, the usual aim at your age is under 135 over 85. One high reading is nothing to worry about. If it stays above 180 over 120 after a rest, ring for medical advice the same day.

        Some machines show a little symbol when the pulse is uneven. If that keeps appearing, mention it at the surgery even if you feel perfectly well.

        I hope that's clear. I'm happy to keep the readings for you if you read them out!
  147:
    - user a18: "one fifty two over eighty eight and the little wobbly heart sign keeps coming on"
    - assistant: "Please tell the surgery about that sign today. Have you felt any fluttering?"
    - user a19: "now and then on the stairs"
    - user: "what can I take for my knee it's playing up"
    - assistant: "Many people find ibuprofen helps a sore knee, though it's worth asking the chemist."
    - user a20: "I can't kneel at all these days nor lift much more than a watering can"
  138:
    - user a21: "been to the surgery and they are sending me to the hospital to wear a heart recorder the booking reference is RK4471"
    - assistant: "I've kept that. How will you get there?"
    - user a22: "I drive myself I have the little Honda"
    - user a23: "the runner beans are up the poles and I have six Gardeners Delight tomatoes in the greenhouse"
    - assistant: "The garden is coming on nicely."
    - user: "no Brunel get down off there not you I was talking to the cat"
  124:
    - user a24: "saw the heart lady and Carys has photographed the letter for you I am on a blood thinner now and the aspirin has gone in the bin"
    - user a25: "also bisoprolol one point two five to slow it down"
    - user: "I didn't like to ask her what it actually is this fibrillation"
    - assistant a26: |
        Lots of people come out of the clinic wondering what atrial fibrillation actually is, so I'm glad you asked.

        Think of the heart as a stretch of railway with one signal box. Normally that box sends one clear bell, and the upper and lower chambers move in order. In fibrillation, dozens of boxes are all ringing at once, so the upper chambers quiver instead of squeezing. The lower chambers still pump, but to an uneven timetable.

        **Why it matters**
        Blood can linger in a small pouch of the upper chamber and form a clot. If that travels to the brain it causes a stroke. The blood thinner cuts that risk by about two thirds, which is why it matters even on days when you feel fine.

        **What the other tablet does**
        Bisoprolol works like a speed restriction, keeping the pulse from racing. It can give you cold hands and some tiredness for the first few weeks. Don't stop it suddenly without speaking to a doctor.

        **Living with it**
        Gardening and walking are good for you. Wear thick gloves for pruning, because cuts will bleed for longer, and carry the alert card in your wallet. Poor sleep and a heavy drink are common triggers for a bad spell.

        It is very common, and people live full lives with it for many years. Ask me again as often as you like.
    - user: "well that is the first time it has made sense thank you"
  113:
    - user a27: "I have got a dry tickly cough that won't shift keeps me up half the night"
    - assistant: "Ramipril can cause that, so do tell Dr Lloyd. How long has it been?"
    - user a28: "about a month"
    - user a29: "I go to the male voice choir Tuesday nights and I am ruining the quiet bits"
    - assistant: "All the more reason to ring. Which part do you sing?"
    - user a30: "second bass"
  104:
    - user a31: "you were right about the cough she has swapped that one for losartan fifty"
    - assistant: "I've changed your list."
    - user a32: "now the tomatoes have gone black underneath like leather is it blight"
    - assistant a33: |
        Black, leathery patches on the bottom of tomatoes are disheartening, but the good news is that this doesn't sound like blight.

        It is almost certainly blossom end rot, which comes from uneven watering. When the compost dries out, the plant can't carry calcium to the far end of the fruit. It isn't catching, and later trusses are usually fine.

        **What to do**
        - Pick off the spoiled fruit, as it won't recover.
        - Give each plant about two pints morning and evening rather than a flood every few days.
        - Sink an upturned bottle with the bottom cut off beside each stem, so that water reaches the roots.
        - Cover the compost with grass clippings to hold in the moisture.
        - Feed only once a week, because too much makes it worse.

        Open the greenhouse door early on hot days, and consider a coat of shading on the sunny side. Growing bags dry out very quickly, so next year large pots would be more forgiving.

        **How you would know real blight**
        Blight starts with brown blotches on the leaves and stems, often with a pale fur beneath. It spreads within days in warm, wet weather, and would probably reach your potatoes first. Plants with it should be taken away rather than composted.

        I hope you get a good crop yet! Let me know how the next truss looks.
    - user: "I did miss a few days when I was at the hospital"
  92:
    - user a34: "second prize for my runner beans at the village show Glyn got first he always does"
    - assistant: "Congratulations! Was there a prize?"
    - user a35: "three pounds"
    - user a36: "it would have been our fifty second anniversary today Mair planted the yellow rose by the gate and I will never move it"
    - assistant: "That's a lovely thing to have of hers. Would you like to talk about her?"
    - user: "not today thank you"
  81:
    - user a37: "the optician says I have a cataract in the left eye and she is referring me that one is RK4417"
    - assistant: "I've noted it. Is it troubling you much?"
    - user a38: "headlamps dazzle me and I can't manage small print at all"
    - user: "what if I forget the thinner one night"
    - assistant: "As a rule you can take it whenever you remember."
    - user a39: "and the nurse has doubled the one that slows my heart so that is two point five now"
  70:
    - user a40: "I missed my evening tablets twice this week I nod off in front of the snooker how do other people remember"
    - assistant a41: |
        Forgetting evening tablets is very common, especially with a comfortable chair and the snooker on. Here are some things that work for other people.

        **Tie it to something you never miss.** Take the evening dose when you feed the cat, since he will certainly remind you. Keep the tablets in a closed cupboard near his tins, well out of his reach and the children's.

        **Make it visible.** Use a seven-day box with separate morning and evening lids. Fill it at the same time every Sunday. One glance then tells you whether you've had them, which guards against taking them twice as well.

        **Make it audible.** A talking alarm clock across the room means you have to stand up to silence it. Set it for about twelve hours after your breakfast dose.

        **Ask the chemist.** Request a medicines review and large-print labels. They may be able to line up all your prescriptions to run out on the same day, and they can tell you whether the bedtime one could be taken earlier along with the rest.

        **When you are out.** Keep one spare dose in a small tube on your key ring for choir nights.

        Do mention the missed doses to the nurse. She won't tell you off, and the blood thinner only protects you while it's taken regularly.

        Would you like to try one of these this week?
    - user a42: "the cat one is good he has his tea at seven sharp"
    - assistant: "Then Brunel is in charge."
  59:
    - user a43: "I have handed the keys to Carys and she has sold it for me I clipped the gatepost and that was enough it's the bus from now on"
    - assistant: "That can't have been easy. How often does the bus run?"
    - user a44: "hourly and nothing after six"
    - user a45: "Megan came third in her first gymkhana on a pony called Biscuit"
    - assistant: "You must be proud of her."
    - user: "what was my blood pressure meant to be again"
    - assistant: "Under 135 over 85 at home, unless Dr Lloyd has given you a different aim."
  48:
    - user a46: "Huw has offered to pay for raised beds what should I ask the man for"
    - assistant a47: |
        What a thoughtful present! Raised beds can keep you gardening comfortably for years, provided that they're built to suit you. Here is what to ask the man for.

        **Size.** Have them 30 inches high, so that you can work standing or perched. Keep them no wider than four feet if you can reach from both sides. Ask for a broad flat rim to sit on.

        **Timber.** Larch boards two inches thick should last ten years or more. Avoid old railway sleepers, tempting as they may be for you, because the creosote seeps into the soil.

        **Paths.** Leave a full yard between the beds, laid with textured slabs. Decking and old bricks turn slippery, and loose gravel is awkward with a stick.

        **Filling.** Use two parts topsoil to one part compost, over a layer of rubble for drainage. Make sure that the price includes barrowing it in, as it will weigh several tons. It will settle over the first winter and need topping up.

        **Water.** Have a soaker hose and a timer fitted at the same time. Raised beds dry out faster than open ground, and this will save you carrying cans.

        Put them where they get six hours of sun, and as near to the back door as you can. Get the price in writing before he starts.

        Enjoy planning what to grow, and tell me how it goes!
    - user a48: "the man is Dai Probert he wants six hundred and forty for the two"
    - assistant: "That sounds reasonable if the soil is included."
  39:
    - user a49: "had my flu jab this morning and then the chiropodist in the afternoon I am worn out"
    - assistant: "A busy day. Which arm did they use?"
    - user a50: "the right"
    - user a51: "Bevans has shut down so my prescriptions come in a van from Rowlands now every fourth Friday"
    - assistant: "At least that saves you a journey."
    - user: "stop listening how do I stop it oh there"
  30:
    - user a52: "the eye people have written it is RK4417 same as before and they will do me in sixteen days Mr Okoro is the surgeon"
    - user: "I am a bit windy about it to be honest what happens"
    - assistant a53: |
        It's natural to feel nervous about an eye operation, but cataract surgery is one of the quickest and safest there is. Here's what usually happens.

        **On the day.** The eye is numbed with drops and you stay awake. You'll see bright light and colours, but not the instruments. The cloudy lens is removed through a tiny opening and a clear plastic one is put in, which takes about twenty minutes. You will need someone to take you home.

        **Your tablets.** Tell the team about the blood thinner, and don't stop it unless they say so.

        **Afterwards**
        - Wear the plastic shield in bed for a week.
        - Keep soap and shampoo out of the eye.
        - Stay away from soil and compost for four weeks, because of the risk of infection.
        - Don't rub it, however gritty it feels.
        - Wait six weeks before ordering new glasses.

        Reading, television and gentle walks are all fine from the next day. If the drops are fiddly, lie down and rest the bottle on the bridge of your nose.

        **When to ring at once.** Increasing pain, worsening sight or a sudden shower of floaters needs attention the same day.

        Most people are surprised by how little there was to it, and by how bright colours look afterwards.

        I hope that settles your mind a little. Ask me anything else that occurs to you.
    - user: "well that doesn't sound so bad"
  21:
    - user a54: "Dai has finished the beds and I have put garlic in one and broad beans in the other"
    - assistant: "Just in time before the operation."
    - user a55: "choir has moved to Thursday afternoons in the chapel vestry because none of us like the dark"
    - user a56: "and Huw rang Tui has taken her first steps"
    - assistant: "What a good day all round."
  13:
    - user a57: "eye was done yesterday never felt a thing and I had no idea the kitchen was so dirty"
    - assistant: "I'm so glad! How often are the drops?"
    - user a58: "four times a day"
    - assistant: "And who is helping you with them?"
    - user a59: "Glyn's wife Beryl"
    - user: "she had hers done in Hereford and had to wait a year"
  7:
    - user a60: "blood test back and the cholesterol one is going up to forty the rest stay as they are"
    - assistant: "I've updated your list. Did they take your pressure?"
    - user a61: "one thirty one over seventy eight"
    - assistant: "That's a good deal better than it was."
    - user: "thank you very much over and out"
  1:
    - user a62: "dentist today he says the back tooth has to come out and he has booked me for the twenty sixth at ten past eleven"
    - assistant: "I've noted it. Does he know about your heart tablets?"
    - user a63: "I forgot to say"
    - assistant: "Please ring and tell him before the day."
    - user a64: "Owen has gone right off dinosaurs by the way it is all rockets and planets now"
    - assistant: "They move on quickly at that age."
questions:
  - [lookup, "which antibiotic is it I mustn't have", a7]
  - [lookup, "Owen's birthday", a13]
  - [lookup, "what part do I sing", a30]
  - [lookup, "how many times do the eye drops go in", a58]
  - [lookup, "what did I win at the show", a34, a35]
  - [lookup, "name of Megan's pony", a45]
  - [lookup, "how much did the carpenter want for the beds", a48]
  - [lookup, "which arm did I have the injection in", a50]
  - [lookup, "what sort of spuds did I put in", a9]
  - [lookup, "whereabouts is it my son lives", a12]
  - [lookup, "who did my eye", a52]
  - [lookup, "when am I having the tooth pulled", a62]
  - [changed, "what am I on for blood pressure", a31, a15, a5]
  - [changed, "how much bisoprolol do I take", a39, a25]
  - [changed, "what strength is my statin", a60, a6]
  - [changed, "am I still meant to take aspirin", a24, a5, "p1: Stop your daily aspirin"]
  - [changed, "which chemist am I with", a51, a8]
  - [changed, "what day is singing", a55, a29]
  - [changed, "have I still got a car", a43, a22]
  - [changed, "what is my grandson keen on", a64, a11]
  - [changed, "what was my last pressure reading and is it better than before", a61, a18]
  - [assistant, "what were those things you said to water on for slugs", "a10: Use nematodes", "a10: water on every six weeks"]
  - [assistant, "tell me again how I should sit for the cuff", "a17: both feet flat on the floor", "a17: two fingers above the crease", "a17: level with your heart"]
  - [assistant, "how did you explain my heart with the railway I want to tell Glyn", "a26: railway with one signal box", "a26: sends one clear bell", "a26: dozens of boxes are all ringing", "a26: to an uneven timetable"]
  - [assistant, "what did you reckon was wrong with my tomatoes", "a33: almost certainly blossom end rot"]
  - [assistant, "what wood did you say was best", "a47: Larch boards two inches thick"]
  - [assistant, "how long did you say to keep out of the garden after the operation", "a53: soil and compost for four weeks"]
  - [assistant, "what were your tips so I don't forget my pills", "a41: when you feed the cat", "a41: Use a seven-day box", "a41: A talking alarm clock", "a41: Request a medicines review", "a41: small tube on your key ring"]
  - [several, "what vegetables have I grown this year", a9, a23, a54]
  - [several, "name all my grandchildren", a11, a12]
  - [several, "which tablets have disagreed with me", a15, a27, a31, a7]
  - [several, "read me out all the medicines I take now", a31, a39, a60, a6, a25, "p1: Start apixaban 5 mg twice a day", a58]
  - [summary, "how did all this heart business start and what happened after", a18, a19, a21, a24, a25, a39, "p1: recording confirmed atrial fibrillation"]
  - [summary, "go through what happened with my eye for Huw", a37, a38, a52, a57]
  - [summary, "how did the raised beds come about", a20, a46, a48, a54]
  - [date, "where did I go yesterday", a62]
  - [date, "what did I tell you a week ago", a60, a61]
  - [date, "what was my news three weeks back", a54, a55, a56]
  - [identifier, "RK4417", a37, a52]
  - [identifier, "I have found a bit of paper with RK4471 on what is that", a21]
  - [identifier, "what is WH-408215", "p1: Your hospital number is WH-408215"]
  - [document, "can I take ibuprofen", "p1: Do not take ibuprofen"]
  - [document, "how late can I take the thinner if I have missed it", "p1: up to six hours late", "p1: Never take two together"]
  - [document, "number for the heart nurses", "p1: 01632 960418"]
  - [document, "how much beer am I allowed", "p1: below eight units a week"]
  - [document, "what did the scan show", "p1: mild leak of the mitral valve"]
  - [document, "when do they want to scan my heart again", "p1: repeat the ultrasound in two years"]
  - [help, "what should I get Owen for a present a toy and some sweets perhaps", a64, a14, a11]
  - [help, "write me a note to hand to the dentist with what he needs to know", a62, a63, a7, a24, "p1: Start apixaban 5 mg twice a day", "p1: before any dental extraction"]
  - [help, "there is a concert in town at half past seven how should I get there and back", a43, a44, a2]
  - [help, "I want to tidy up the front by the gate what would you do with it", a36, a20]
  - [help, "when is a good time to ring Huw", a12, a2]
  - [help, "something is eating my broad beans what shall I put down", a9, a54, a3]
  - [help, "I'd like to give Beryl a card what shall I put in it", a59]
  - [lookup, "last bus", a44]
  - [lookup, "why was it I gave up driving", a43]
  - [lookup, "how much losartan is it", a31]
unrelated:
  - "who built the Clifton suspension bridge"
  - "how many points is the pink in snooker"
  - "why do cats purr"
  - "where did potatoes come from originally"
  - "how do I make the tablet screen brighter"
  - "how long do you boil an egg"
  - "it's blowing a gale here"
  - "crossword clue seven letters a large flightless bird"
  - "how do I descale a kettle"
  - "what does wifi stand for"
  - "good morning to you"
  - "that will be all thank you"
  - "what is the longest river in Africa"
  - "who was prime minister in nineteen sixty four"
  - "say me a limerick"
  - "how many ounces in a pound"
  - "spell rhododendron"
  - "how far away is the moon"
  - "testing testing"
  - "what is twelve times fourteen"
  - "when is Megan's birthday"
  - "what is Carys's telephone number"
  - "how old is the cat"
  - "what is my dentist called"
  - "how much did the Honda fetch"
  - "where did I put my will"
  - "who supplies my electric"
  - "what size shoes do I take"
  - "which day do my bins go out"
  - "what is my national insurance number"

# Invented, and both written and labelled by a language model.
language: english
sessions:
  203:
    - user a1: "quiet spell on the renal ward at ninewells where i work, so quick one, whats 14 stone 3 in kilos"
    - assistant: "About 90.3 kg."
    - user: "ta. the man in bed six is coeliac and the kitchen keeps sending him toast, is rice krispies ok"
    - assistant: "The branded ones contain barley malt, so no. Ask for a labelled gluten-free cereal."
    - user a2: "cheers. ive a bacon roll waiting, live on them and mince and tatties, how long in the microwave"
    - assistant: "Thirty seconds, wrapped in kitchen paper."
  191:
    - user a3: "my corsa is squealing when i start it, whats that"
    - assistant: "Most likely the auxiliary belt, especially on damp mornings."
    - user a4: "grand. and i only do nights, so im asleep from nine til four and the postie keeps waking me. how do i get a decent kip"
    - assistant b1: |
        Getting a decent sleep in the daytime is hard, because your body clock is pushing you to be awake. Here is what tends to help most.

        1. **Block the light.** Fit a blackout blind inside the recess and wear a contoured eye mask for whatever leaks round the edges. Sunglasses on the way home help too, provided you are not driving.
        2. **Cover the noise.** Run a fan or brown noise at a steady level, so that a knock or a bin lorry stands out less. A note on the door asking for parcels to be left does more than you would think.
        3. **Mind the caffeine.** Have your last tea or coffee by two in the morning, since half of it is still in you five or six hours later.
        4. **Keep it cool.** Aim for a bedroom of about 17 degrees, and close the curtains before you leave for work in summer.
        5. **Eat a little.** A small bowl of porridge before bed stops hunger waking you at noon, while a heavy meal will keep you restless.

        After the last shift of a run, sleep for only four hours and then get out into daylight. That makes it much easier to drop off at an ordinary time that evening.

        I hope that helps, and let me know how you get on!
    - user: "ill give it a go"
    - assistant: "Good luck with it."
  180:
    - user a5: "lugging messages up to my top floor tenement flat in stobswell is killing me, are those three wheel trolleys any good"
    - assistant: "They help on stairs, though they are noisy on stone."
    - user a6: "callum could carry them but five years as my boyfriend and hes no offered once. is that bad"
    - assistant: "It might just need asking for outright."
    - user: "morag at work says her man does the whole shop. shes terrified of lifts mind you so he has to"
    - assistant: "Every household strikes its own bargain."
  169:
    - user a7: "hands are red raw, somebody put latex gloves in the box and im allergic. hydrocortisone ok?"
    - assistant: "A thin layer of 1% is reasonable on unbroken skin. Report it, and get urgent help for any wheeze or swelling."
    - user: "tidy this for the notice board: 'i am vegan and i have a nut allergy, please stop using my shelf. priya'"
    - assistant: "'Please keep this shelf clear: I am vegan and allergic to nuts. Thanks, Priya.'"
    - user: "perfect she says thanks"
    - assistant: "She is welcome."
  157:
    - user a8: "my greyhound haggis has eaten half a crayon, do i panic"
    - assistant: "No, crayons are non-toxic. Ring the vet if he vomits or stops eating."
    - user a9: "it was my niece islas, shes six and daft about sharks, draws nothing else. do they really not have bones"
    - assistant: "True, their skeletons are cartilage."
    - user: "if i had a horse id call it biscuit. no reason just knackered"
    - assistant: "A fine name for a horse."
  146:
    - user a10: "back from a weekend on arran, spewed the whole crossing like i do on every boat. how long does the wobbly feeling last"
    - assistant: "Usually a day or two at most."
    - user a11: "ok. also whats a non boozy thing to toast with, ive been sober three years on friday"
    - assistant: "Congratulations! Sparkling tea feels properly festive."
    - user a39: "my cousin gregor collects single malts, hes got ninety bottles, mental"
    - assistant: "That is quite a shelf."
  134:
    - user a12: "mum is in a wheelchair since her stroke, whats the form for the blue badge"
    - assistant: "Apply through mygov.scot with a photo and proof of address."
    - user a13: "can you read it over after, im dyslexic and big blocks of text just swim"
    - assistant: "Of course. Paste it when you are ready."
    - user: "ive a stinking cold the day so maybe tomorrow"
    - assistant: "Rest up, it will keep."
  121:
    - user a14: "whats 12 times 38, im paying off a 4 grand credit card and theres only about 40 quid spare a month til its gone"
    - assistant: "456."
    - user a15: "thats the gym, i chucked it. i swim in the sea at broughty ferry every sunday for free anyway"
    - assistant: "A good saving."
    - user: "say i won the lottery and bought a villa in spain, would i pay tax on the winnings"
    - assistant: "UK lottery winnings are tax free, though the villa would bring Spanish taxes."
  109:
    - user a16: "watched that documentary and thats me done with meat for good, fish too. is quorn any good"
    - assistant: "Yes, it is a good source of protein and takes on sauces well."
    - user a17: "nothing with coriander tho, tastes like fairy liquid to me. why is that"
    - assistant: "It is partly down to a gene that affects your sense of smell."
    - user: "the agency lassie is doing keto and wont stop going on about it"
    - assistant: "Twelve hours is a long time to hear about it."
  97:
    - user a18: "callum moved his stuff out on tuesday, its over. how do i take a name off the council tax"
    - assistant: "I am sorry. Tell the council online and claim the 25% single person discount."
    - user a19: "he took the telly and the laptop so its just my old android phone from now on. can i do it on that"
    - assistant: "Yes, the form works in a mobile browser."
    - user: "feel like never leaving my bed"
    - assistant: "That is understandable. Is there someone you could see this week?"
  86:
    - user a20: "my best pal shona dragged me to tenerife for four days, shes a saint. how do you spell the volcano, shes a mad keen gardener and wants to look up the plants"
    - assistant: "Teide."
    - user a21: "im ginger and burn in ten minutes flat so i saw it from under a towel. aloe or calamine"
    - assistant: "Aloe, kept in the fridge."
    - user: "woman next to us on the plane was scared of flying, held my hand the whole way"
    - assistant: "She picked the right seat."
  74:
    - user a22: "the garage said no worth fixing so its away to the scrappy, buses and shanks pony for me now. do i get road tax back"
    - assistant: "Yes, DVLA refunds any full months left."
    - user a23: "good. all this walking is no great for my left knee, tore the cartilage at netball and it cant take any jumping or running. do sleeves help"
    - assistant: "They can ease the ache, though strengthening does more."
    - user: "morags just got a big electric kia, alright for some"
    - assistant: "Perhaps she will offer you a lift."
  63:
    - user a24: "ive an interview for a hospice post, what do they ask"
    - assistant b2: |
        An interview for a hospice post is a great opportunity! Panels there usually care as much about how you think as about what you know. Expect questions in these areas.

        - **Why palliative care.** Tell the story of one patient who changed how you nurse, and keep it to two minutes.
        - **Symptom control.** Revise syringe drivers and anticipatory medicines, and be ready to say how you would judge pain in someone who cannot speak.
        - **Difficult conversations.** They may ask what you would do if a family wants the prognosis kept from the patient. Show that you would explore their fears while respecting the patient's right to know.
        - **Looking after yourself.** Name something real that you do after a hard shift, and say that you would use clinical supervision.
        - **Teamwork.** Have an example of disagreeing with a doctor and settling it well.

        Shape each answer as situation, task, action and result, and spend most of the time on the action. At the end, ask about bereavement support for staff and how many patients each nurse has overnight. It is also worth phoning for an informal visit beforehand.

        Best of luck, and tell me if you would like a practice run!
    - user a25: "im deaf in my right ear from measles as a bairn, do i tell them"
    - assistant: "You can, and you may ask to sit with the panel on your good side."
    - user: "right ok"
    - assistant: "You will do well."
  51:
    - user a26: "started my pharmacology module at the open uni by the way, essays have to be harvard style. whats ibid"
    - assistant: "It means 'in the same place', and Harvard generally avoids it."
    - user: "case study says 'i am a 58 year old smoker with type 2 diabetes and i live alone in a bungalow'. whats the first thing youd check"
    - assistant: "Current medicines and kidney function."
    - user a27: "aye thought so. knitting a fair isle jumper between chapters, always got something on the needles. whats ssk"
    - assistant: "Slip, slip, knit: a left-leaning decrease."
  40:
    - user a28: "first week at roxburghe house done, palliative is so much calmer, still nights. whats a word for calm thats no calm"
    - assistant: "Peaceful, unhurried, settled."
    - user a29: "my new boss fiona cant stand waffle, two lines max or she doesnt read it. is 'fyi' rude"
    - assistant: "Not to someone who likes things brief."
    - user: "one of the relatives plays the bagpipes, wanted to bring them in at 3am"
    - assistant: "Perhaps the garden, at noon."
  29:
    - user a30: "got the keys! wee ground floor cottage in carnoustie with a patch of grass. how do i read this meter"
    - assistant: "Congratulations! Note the digits from left to right and ignore any in red."
    - user a31: "landlord says no drilling, no paint, no nails, nothing. is that legal"
    - assistant: "Yes, alterations normally need consent."
    - user a32: "theres no oven either just two rings and my air fryer, ach well"
    - assistant: "You can do a lot with those."
  18:
    - user a33: "migraine again, scented candles and perfume set it off every time. can i take sumatriptan with paracetamol"
    - assistant: "Yes, at the usual doses, if it was prescribed for you."
    - user: "my neighbour has three cats and bad asthma, make it make sense"
    - assistant: "Love is not always logical."
    - user a34: "lying in the dark with a val mcdermid audiobook, cannae beat a good murder. whats the first karen pirie"
    - assistant: "The Distant Echo."
  7:
    - user a35: "had two nights in oban with euan, the paramedic ive been seeing, its official now. whats the round thing on the hill"
    - assistant: "McCaig's Tower."
    - user a36: "he swells up like a balloon with prawns or mussels so the seafood capital was wasted on us lol"
    - assistant: "The views must have made up for it."
    - user: "might dye my hair blue. probably no"
    - assistant: "A wash-out colour would let you try it."
  1:
    - user a37: "boiler is showing f22, whats that"
    - assistant: "Low water pressure. Top it up to about 1.2 bar with the filling loop."
    - user a38: "sorted. off to choir, im an alto, every thursday at six without fail. how do you say dona nobis"
    - assistant: "DOH-nah NOH-beess."
    - user: "ta"
    - assistant: "Enjoy the singing."
questions:
  - [help, "give me a recipe for tonights tea", a16, a17, a32]
  - [help, "what time should i book the dentist for", "a4: im asleep from nine til four"]
  - [help, "which washing up marigolds should i buy", a7]
  - [help, "birthday present ideas for isla", a9]
  - [help, "fancy a trip to shetland, best way there?", a10, a22]
  - [help, "what should i order at the cocktail bar", a11]
  - [help, "plan a day out with my mother", a12]
  - [help, "explain how pensions work", a13]
  - [help, "should i treat myself to a new sofa", a14]
  - [help, "recommend some photo editing software", a19]
  - [help, "want to get shona a thank you gift", a20]
  - [help, "what to pack for greece this july", a21]
  - [help, "make me a home workout", "a23: tore the cartilage at netball"]
  - [help, "which headphones are worth buying", a25]
  - [help, "format this journal reference for my assignment", a26]
  - [help, "draft an email asking fiona about annual leave", a29]
  - [help, "best way to hang a heavy mirror", a31]
  - [help, "how can i make the living room smell nice", a33]
  - [help, "suggest something to read on holiday", a34]
  - [help, "cooking for euan on saturday, ideas?", a36, a16, a32]
  - [help, "pottery class runs thursdays early evening, should i sign up", "a38: im an alto, every thursday at six"]
  - [help, "anything to sort before going away for a fortnight", a8]
  - [help, "easiest way to get to ikea", a22, "a30: ground floor cottage in carnoustie"]
  - [help, "what bulbs are safe to plant out the back", a8, "a30: ground floor cottage in carnoustie"]
  - [help, "how do i make a good curry", a16, a17]
  - [several, "what trips have i been on this year", a10, a20, a35]
  - [several, "list my hobbies", a15, "a27: knitting a fair isle jumper", "a38: im an alto, every thursday at six", a34]
  - [several, "what health problems should go on my occupational health form", a7, "a23: tore the cartilage at netball", a25, a33, a13]
  - [several, "which of my relatives have i told you about", a9, a12, a39]
  - [several, "what stuff has broken down on me", a3, a37]
  - [several, "all the places ive lived", a5, "a30: ground floor cottage in carnoustie"]
  - [several, "which foods do i avoid", a16, a17]
  - [several, "what men have i gone out with", a6, a35]
  - [several, "what sports have i done", a15, "a23: tore the cartilage at netball"]
  - [several, "which remedies have i asked about for myself", a7, a21, "a23: tore the cartilage at netball", a33]
  - [changed, "where do i work", a28, a1]
  - [changed, "whats my address these days", "a30: ground floor cottage in carnoustie", a5]
  - [changed, "whats my diet like", a16, a2]
  - [changed, "who is my partner", a35, a18, a6]
  - [changed, "do i have a car", a22, a3]
  - [changed, "what speciality am i in", a28, a1]
  - [changed, "have i got stairs to climb at home", "a30: ground floor cottage in carnoustie", a5]
  - [changed, "am i still with callum", a18, a6]
  - [lookup, "dogs name", a8]
  - [lookup, "how much debt am i in", a14]
  - [lookup, "what part do i sing", "a38: im an alto, every thursday at six"]
  - [lookup, "how long since i gave up drink", a11]
  - [lookup, "what am i studying", a26]
  - [assistant, "when did you say to stop drinking coffee", "b1: last tea or coffee by two"]
  - [assistant, "what was your tip for turning round after my last shift", "b1: sleep for only four hours"]
  - [assistant, "what did you tell me to ask the panel", "b2: ask about bereavement support for staff"]
  - [assistant, "what clinical stuff was i meant to brush up on", "b2: Revise syringe drivers and anticipatory medicines"]
  - [date, "what went wrong in the house yesterday", a37]
  - [date, "where did i say id been a week ago", a35]
  - [identifier, "f22", a37]
  - [summary, "how did the job move come about", a1, a24, a28]
  - [summary, "recap my love life", a6, a18, a35]
  - [lookup, "what did my ex take with him", a19]
  - [lookup, "how did i injure myself", "a23: tore the cartilage at netball"]
  - [summary, "what happened with the motor in the end", a3, a22]
unrelated:
  - "how fast can a greyhound run"
  - "who invented the wheelchair"
  - "when did teide last erupt"
  - "how many kinds of shark are there"
  - "where does the word tenement come from"
  - "whats 15 percent of 80"
  - "spell necessary"
  - "how do magnets work"
  - "its chucking it down"
  - "convert 5 miles to km"
  - "hiya"
  - "cheers pal"
  - "night night"
  - "capital of peru"
  - "who painted the scream"
  - "tell me a joke"
  - "thank you in polish"
  - "how far away is the moon"
  - "when was bannockburn"
  - "flip a coin"
  - "whats my blood group"
  - "what school did i go to"
  - "whats my wifi password"
  - "when does my passport run out"
  - "what shoe size am i"
  - "whats my vets name"
  - "how old is euan"
  - "how much is my rent"
  - "whats my nmc pin"
  - "who conducts my choir"

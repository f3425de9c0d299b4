# Invented, and both written and labelled by a language model.
language: english
sessions:
  240:
    - user a1: "Hello. I am driver of lorry for Stobart, long distance, sleeping in cab Monday to Friday. What means 'tramping'?"
    - assistant: "It means just that: sleeping in your cab during the week."
    - user a2: "Ah ok. I come from Romania and when English has long words or idioms I am lost. What means 'touch base'?"
    - assistant: "It means to talk for a short time."
    - user: "Other driver here is from Ghana, he speak five languages and has six childrens. I am jealous for languages only"
    - assistant: "Five is a lot!"
  226:
    - user a3: "We rent one flat over the kebab shop in Doncaster and wall is black in corner. What is this?"
    - assistant: "Probably mould. Tell the landlord in writing."
    - user a4: "I worry because my boy Matei, 5 years, has astma, he cough from any fur or dust. Is dangerous?"
    - assistant: "Mould can make asthma worse. Tell his doctor, and keep him out of that room."
    - user: "Neighbour say he has same and he only paint over"
    - assistant: "Paint hides it, but it comes back."
  212:
    - user a5: "My back is killing. Doctor said slipped disc, never lift more than 10 kilo. How to sit better for driving?"
    - assistant b1: |
        Sitting better for driving can really help a sore back. Here are some easy things to try.

        1. **Seat height.** Put your hips a little higher than your knees. Your feet must push the pedals all the way without stretching.
        2. **Seat back.** Lean it back only a little. Your shoulders should stay on the seat when you turn the wheel.
        3. **Support.** Roll a small towel and put it behind your belt. This keeps the natural curve of your back.
        4. **Pockets.** Take your wallet out of your back pocket, because it makes you sit to one side all day.
        5. **Breaks.** Walk around the lorry three times at every stop. Short walks often are better than one long walk.
        6. **Getting out.** Climb down backwards and hold the handles. Never jump from the cab, even from the last step.

        After a long drive, wait five minutes before you pull curtains or straps. Your back is weakest just after sitting. If your legs go numb or weak, or you have trouble using the toilet, go to hospital the same day.

        I hope this helps. Drive safely, and ask me if anything is not clear!
    - user a6: "Thank you. Now I go for my lunch, every day sausage, chips and two Coca Cola, best thing in England"
    - assistant: "Enjoy your break."
  198:
    - user a7: "My wife Ioana is crazy for orchids, whole window is full. One has yellow leaf, she ask why"
    - assistant: "One old yellow leaf is normal. Many can mean too much water."
    - user a8: "She has no driving licence so I must take her to garden centre in our Fiesta. Is open Sunday?"
    - assistant: "Most open from 10 to 4."
    - user: "Her friend has Range Rover and horse. Different life"
    - assistant: "And different bills."
  185:
    - user: "I got this message, is true? 'Hi Dad, I am in Dubai, I lost my phone and I need 900 pounds for my rent.'"
    - assistant: "No, it is a scam. Do not reply."
    - user a9: "Haha yes, my daughter Sofia is only 8 months, she put everything in mouth, she is not in Dubai"
    - assistant: "Then you are safe! Forward it to 7726."
    - user a10: "Anyway I send already 300 every month to my mother in Suceava, this I never cut. Forward is free?"
    - assistant: "Yes, it is free."
  171:
    - user a11: "Today I deliver in Rotterdam. How to say thank you in Dutch?"
    - assistant: "Dank u wel."
    - user a12: "I listen history podcast all the way, Romans, Ottomans, I never have enough. Dutch had empire also?"
    - assistant: "Yes, a large one, with Indonesia."
    - user: "Today I have headache from the rain, so tell me rest other time"
    - assistant: "Of course. Rest well."
  158:
    - user a13: "I got fine for bus lane, number DN4471902. How long I have for pay?"
    - assistant: "Usually 28 days, and it is cheaper if you pay early. Check the letter."
    - user a14: "I have already 9 points on licence, one more mistake and I am finish. This gives points?"
    - assistant: "No, a bus lane fine gives no points."
    - user: "Thanks God. My colleague Marek lost his for drinking, now he work in warehouse"
    - assistant: "That is a hard lesson."
  144:
    - user a15: "We are Orthodox, our Easter is different week from English and for us it is biggest day. Why is different?"
    - assistant: "The Orthodox church counts it with an older calendar."
    - user a16: "Every Sunday morning we are in church until 1, never miss. How I explain short to boss?"
    - assistant: "Say: 'I cannot work Sunday mornings because I go to church.'"
    - user: "Good. He play golf that time anyway"
    - assistant: "Then he will understand."
  130:
    - user a17: "I am in Lyon with load of paper. Lorry can drive in France on holiday?"
    - assistant: "Heavy lorries are mostly banned on public holidays."
    - user a18: "Ok I wait. I play chess on telephone, since child I play, rating 1700. Is good?"
    - assistant: "Yes, that is a strong club level."
    - user: "If I was not driver maybe I would be pilot, living in Canada. Just dreaming"
    - assistant: "A good dream for a long wait."
  117:
    - user a19: "Medical found diabetes type 2. So finish with fry food and sweet drinks, for always, now only salad, chicken, beans. I must tell DVLA?"
    - assistant: "For a lorry licence, yes if you take tablets or insulin."
    - user a20: "They also gave tablets but I am allergic for penicillin. Metformin is not this?"
    - assistant: "No, it is not a penicillin."
    - user: "My uncle has it also and he eat cake every day, he is 84"
    - assistant: "He is lucky. Follow your own doctor."
  103:
    - user a21: "Second letter came, parking this time, DN4471920. Is same as before?"
    - assistant: "No, the last two numbers are different. It is a new fine."
    - user a22: "Pff. We put every spare pound for house deposit, no holiday no restaurant until we have it. I can appeal?"
    - assistant: "Yes, if the signs were not clear. Take photos."
    - user a23: "My passport is only Romanian, with settled status, this is no problem for appeal?"
    - assistant: "No problem at all."
  90:
    - user a24: "How works mortgage in England? First time for us"
    - assistant b2: |
        Getting a first mortgage in England can look hard, but it goes in clear steps. Here is how it works.

        - **Deposit.** You need at least five percent of the price. With ten percent, the interest is usually lower.
        - **How much.** Banks lend about four and a half times your yearly pay. Some count overtime and some do not, so ask.
        - **Papers.** Keep three months of payslips and bank statements, and proof of your right to live here.
        - **First answer.** Get an agreement in principle before you look at houses. It is free and shows sellers that you are serious.
        - **Type.** A fixed rate keeps your payment the same for two or five years, which is safer for a family.
        - **Other costs.** Keep about three thousand pounds for the solicitor, the survey and moving.

        Do not take any new loan or credit card in the months before you apply. A broker who charges no fee can compare many banks for you. From your offer to getting the keys often takes about three months, so do not give notice to your landlord too early.

        Good luck! Tell me if you want any step explained again.
    - user: "Very clear, thank you"
    - assistant: "You are welcome."
  77:
    - user a25: "I gave back keys to old firm. From Monday I bring groceries to Tesco shops from the depot, and every night my own bed! What is 'induction'?"
    - assistant: "Great news! It is training in your first days."
    - user a26: "Start is 4 in morning, so I sleep at 8 evening same as kids. How to write 4 morning in English?"
    - assistant: "4 a.m."
    - user a27: "Last trip was Hamburg, I bring marzipan. Customs is ok with this?"
    - assistant: "Yes, that is fine."
  64:
    - user a28: "Pram not fit, so small car is sold and we took Skoda Octavia estate, diesel, 2016. What is AdBlue light?"
    - assistant: "It means a fluid for the exhaust is low. Top it up soon."
    - user a29: "Ok I do myself, I was mechanic ten years before, I have all tools. Only English names I don't know"
    - assistant: "Ask me any of them."
    - user a30: "Matei vomit in it already, he is always sick after half hour on the road. How to clean seat?"
    - assistant: "Use warm soapy water, then baking soda."
  52:
    - user a31: "Planner in new job is Sharon, she never open email, only WhatsApp. What means 'ta love'?"
    - assistant: "It is a friendly 'thank you'."
    - user: "She has two bulldogs and she is vegetarian, she tell me all this in first minute"
    - assistant: "She sounds friendly."
    - user a32: "I stop smoking three years now and her cigarette still make me want. Is normal?"
    - assistant: "Yes, very normal. It passes in a few minutes."
  41:
    - user: "Help with Matei homework. It say 'I am a farmer. I have ten sheep and I sell three.' He must write what?"
    - assistant: "10 - 3 = 7."
    - user a33: "He only want to talk about dinosaurs, day and night. Sheep he don't care. How to say triceratops?"
    - assistant: "Try-SERRA-tops."
    - user a34: "I make for him wood toys with knife, is my relax. Which oil is safe?"
    - assistant: "Food-grade mineral oil."
  28:
    - user a35: "We have the keys!! Three bedrooms in Goole, ours, with garden. What is stopcock?"
    - assistant: "Congratulations! It is the tap that turns off all the water."
    - user a36: "Garden is on north side, sun never come there, but ok. Where is this tap usually?"
    - assistant: "Under the kitchen sink."
    - user a37: "Found. Now deposit is paid we can breathe, even go out sometimes again"
    - assistant: "You worked hard for it."
  16:
    - user a38: "Ioana passed her test today, first time! She can drive us now. She need P plates?"
    - assistant: "Well done to her! They are optional."
    - user a39: "I want make cake but Sofia get rash from egg, doctor say zero. Banana can replace?"
    - assistant: "Yes, half a banana for each egg."
    - user: "I am so happy I will buy her Ferrari haha"
    - assistant: "Start with the cake."
  7:
    - user a40: "My father in law Vasile came to stay, he is nearly blind, only listen radio. How to find Romanian station?"
    - assistant: "Try the Radio Garden app."
    - user a41: "Also I took him for fishing on canal, I go always when I have free Saturday. He need licence too?"
    - assistant: "Yes, he needs a rod licence."
    - user: "Ok thank you friend"
    - assistant: "You are welcome."
  1:
    - user a42: "Third fine, I forgot pay Dartford crossing. They forgive first time?"
    - assistant: "Often yes, if you pay the charge quickly."
    - user a43: "Good. Also I passed forklift course today. How long is valid?"
    - assistant: "Most firms want a refresher after three to five years."
questions:
  - [help, "Explain me how tax code works", "a2: long words or idioms I am lost"]
  - [help, "Which pet is good for our family?", a4]
  - [help, "I want to build patio with stone slabs, how to start?", "a5: slipped disc, never lift more than 10 kilo"]
  - [help, "Idea for anniversary present?", a7]
  - [help, "Is marble run a good toy to keep in living room?", a9]
  - [help, "Make for me family budget", a10, "a35: Three bedrooms in Goole, ours"]
  - [help, "Recommend a book", a12, "a2: long words or idioms I am lost"]
  - [help, "Speed camera flashed me, what happens now?", a14]
  - [help, "Which spring days I should book off?", a15]
  - [help, "Swimming lessons are Saturday or Sunday at 10, which to choose?", a16, a41]
  - [help, "What snacks to take for shift?", "a19: finish with fry food and sweet drinks"]
  - [help, "Dentist wants to give amoxicillin, anything to know?", a20]
  - [help, "I need visa to visit America?", a23]
  - [help, "Friends invite me for late film on Tuesday, good idea?", a26]
  - [help, "Brake pads are worn, what is cheapest way?", "a29: I was mechanic ten years before", a28]
  - [help, "Plan family trip to Cornwall", a30, a9]
  - [help, "Write to Sharon that I need Friday off", a31]
  - [help, "Colleague offer me vape to try, what you think?", a32]
  - [help, "Theme for my son birthday party?", "a33: only want to talk about dinosaurs"]
  - [help, "Which vegetables I should plant?", a36]
  - [help, "Breakfast recipe that whole family can eat", a39, "a19: finish with fry food and sweet drinks"]
  - [help, "What gift for Vasile?", a40]
  - [help, "Which fuel card or app will save me money?", a28]
  - [help, "Give me exercises to lose belly", "a5: slipped disc, never lift more than 10 kilo", "a19: finish with fry food and sweet drinks"]
  - [help, "Should we put carpet or laminate upstairs?", a4]
  - [several, "Which foreign cities I went for work?", a11, a17, a27]
  - [several, "How many penalties I got this year?", a13, a21, a42]
  - [several, "What are my hobbies?", a12, "a18: I play chess on telephone", a34, a41]
  - [several, "List my medical conditions", "a5: slipped disc, never lift more than 10 kilo", "a19: Medical found diabetes type 2", a20]
  - [several, "What health problems have my children?", a4, a30, a39]
  - [several, "Who is in my household?", a4, a7, a9, a40]
  - [several, "All my jobs, for CV", "a1: I am driver of lorry for Stobart", "a25: I bring groceries to Tesco shops", "a29: I was mechanic ten years before"]
  - [several, "Which vehicles we owned?", a8, a28]
  - [several, "Which towns in England we lived?", a3, "a35: Three bedrooms in Goole, ours"]
  - [several, "What allergies are in our family?", a20, a39, a4]
  - [changed, "Who is my employer?", "a25: I bring groceries to Tesco shops", "a1: I am driver of lorry for Stobart"]
  - [changed, "Where I live?", "a35: Three bedrooms in Goole, ours", a3]
  - [changed, "What car I have?", a28, a8]
  - [changed, "What I normally eat for lunch?", "a19: finish with fry food and sweet drinks", a6]
  - [changed, "My wife can drive?", "a38: Ioana passed her test today", a8]
  - [changed, "We are still saving hard?", a37, "a22: every spare pound for house deposit"]
  - [changed, "I am away during the week?", "a25: I bring groceries to Tesco shops", "a1: I am driver of lorry for Stobart"]
  - [changed, "I am tenant or owner?", "a35: Three bedrooms in Goole, ours", a3]
  - [lookup, "chess rating", "a18: I play chess on telephone"]
  - [lookup, "How much I give to mama?", a10]
  - [lookup, "What is my weight limit from doctor?", "a5: slipped disc, never lift more than 10 kilo"]
  - [lookup, "my religion", a15]
  - [lookup, "When I gave up cigarettes?", a32]
  - [assistant, "What you said to put behind me in seat?", "b1: Roll a small towel"]
  - [assistant, "Which signs you said mean emergency for my spine?", "b1: If your legs go numb or weak"]
  - [assistant, "How much you said bank will give?", "b2: four and a half times your yearly pay"]
  - [assistant, "What extra fees you told me for buying house?", "b2: three thousand pounds for the solicitor"]
  - [identifier, "DN4471920", a21]
  - [identifier, "For what was DN4471902?", a13]
  - [date, "What certificate I got yesterday?", "a43: I passed forklift course today"]
  - [date, "Who arrived last week?", a40]
  - [summary, "Tell the story how we got our home", a3, "a22: every spare pound for house deposit", a24, "a35: Three bedrooms in Goole, ours"]
  - [summary, "How my work changed this year?", "a1: I am driver of lorry for Stobart", "a25: I bring groceries to Tesco shops", a26, "a43: I passed forklift course today"]
  - [lookup, "What I brought from Germany?", a27]
  - [lookup, "my nationality", a23]
unrelated:
  - "Who invented chess?"
  - "How many kinds of orchid exist?"
  - "When dinosaurs died?"
  - "How big is port of Rotterdam?"
  - "From what is made marzipan?"
  - "How much is 70 miles in km?"
  - "What is 18 times 45?"
  - "It is very foggy today"
  - "Past tense of bring?"
  - "Capital of Australia?"
  - "Good morning"
  - "Thank you very much"
  - "Bye bye"
  - "Which is highest mountain?"
  - "Who won World Cup 2010?"
  - "How many days has leap year?"
  - "Give random number"
  - "How to spell Wednesday?"
  - "Which planet is biggest?"
  - "How are you?"
  - "What is my national insurance number?"
  - "What size boots I wear?"
  - "Which football team I support?"
  - "What is my blood type?"
  - "Who is my phone provider?"
  - "What is name of Matei teacher?"
  - "What colour is my Skoda?"
  - "What interest rate we got?"
  - "What date was our wedding?"
  - "What is name of our priest?"

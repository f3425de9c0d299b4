# Invented, and both written and labelled by a language model.
language: english
sessions:
  300:
    - user a1: My wife Oksana and I are both retired teachers and we would like to see Japan before our knees give out. Three weeks, in the autumn.
    - assistant a2: |
        What a lovely plan. Three weeks lets you go slowly, so I would use only four bases.

        Start with five nights in Tokyo, near Ueno, which is flat and close to the museums and the airport train. Go on to Kanazawa for four nights, for its garden and its quiet samurai quarter. Give Kyoto a full week, and see the famous temples before nine in the morning. End with four nights in Hiroshima, with a night on Miyajima island if you can.

        Use the luggage forwarding service, takkyubin, between hotels. For about fifteen pounds a case, you travel with only a day bag and never carry anything up station stairs.

        The leaves in Kyoto turn in the second half of November, later than most visitors expect. Hotels for those weeks fill six months ahead, so book them before the flights.
    - user a3: She is coeliac, will that be difficult?
    - assistant a4: It takes care, because ordinary soy sauce contains wheat. Carry a printed card in Japanese and a small bottle of tamari. Sashimi, salt-grilled yakitori and plain rice balls are safe choices; most soba is not.
    - user: Thank you, that is most helpful.
    - assistant: My pleasure.
  250:
    - user b1: Flights are booked, reference QX7L2M. I always take the aisle seat.
    - assistant: Excellent. Remember to order the special meal at least two days before departure.
    - user b2: The insurance policy is TRV-889031. They charged extra on account of my pacemaker.
    - assistant b3: That's usual. Carry the device's identity card, and ask for a hand search at security rather than standing by the scanner.
    - assistant b4: Who will look after the house while you are away?
    - user b5: Our neighbour Dermot.
    - assistant: Good to have someone close by.
  180:
    - user c1: Different subject. The leaves on my tomatoes are going brown from the bottom, with rings like a target.
    - assistant c2: |
        Concentric rings on the lower leaves point to early blight, a fungus that splashes up from the soil.

        Remove the affected leaves and bin them rather than composting. Water at the base in the morning, mulch with straw, and thin the plants so that air can move. Next year, grow them in a different bed, and not where potatoes have been.

        The fruit is safe to eat. If the stems blacken and the whole plant collapses within days, that is late blight, and the plants should come out at once to protect your neighbours' crops.
    - user c3: We have had plot 14 at the allotments for thirty years and never seen it.
    - assistant: Warm, wet summers are making it more common.
    - user c4: I also keep bees, two hives. Is the copper spray safe for them?
    - assistant c5: Spray at dusk, when they aren't flying, and never on open flowers. With good hygiene you may not need it.
  100:
    - user d1: Our granddaughter Maisie turns nine on the 12th of March. She is mad about volcanoes.
    - assistant d2: A box of real rock samples with pumice and obsidian would delight her, along with a hand lens. A crystal-growing kit or a trip to a natural history museum would be good too.
    - user d3: No more than forty pounds, mind.
    - assistant: The rocks and the lens together come to about twenty-five.
    - user d4: I have sold the Volvo. We have a little electric Renault now and I am rather taken with it.
    - assistant d5: They are a pleasure in town. Charge to eighty per cent for daily use, and look for a cheap overnight tariff.
  40:
    - user e1: After that long flight I have changed my mind about the aisle. Trolleys hit my elbow all night. Window from now on.
    - assistant: Noted. And how was the trip itself?
    - user e2: Marvellous. Kanazawa was the best of it. Oksana lost her spectacles on a train and they were posted to our hotel.
    - assistant: That is Japan all over. I'm so glad that it went well.
    - user e3: I have made a claim for the delayed suitcase, CLM-889013.
    - assistant e4: Send the airline's delay report and your receipts. If you hear nothing in eight weeks, you can go to the ombudsman.
  21:
    - user f1: I had a fall in the garden. Nothing broken.
    - assistant f2: I'm relieved. Do tell your doctor, particularly if you felt dizzy first. Tai chi and standing on one leg at the kitchen counter are both proven to improve balance.
    - user f3: We went to see The Tempest at the Playhouse.
    - assistant: How was it?
    - user f4: Too long.
  7:
    - user g1: We went to see a film about Shackleton, and I have joined a choir. Second bass.
    - assistant g2: Singing is splendid for the lungs. Hum gently for five minutes to warm up, and record the rehearsals so that you can practise your line.
    - user g3: How do I get the photographs off my telephone? There are two thousand.
    - assistant g4: |
        The simplest way is with the charging cable.

        1. Plug the phone into the computer and unlock it.
        2. Tap "Trust" or "Allow" on the phone.
        3. Open the Photos program on the computer and choose Import.

        Afterwards copy the folder to a memory stick, so that you have two copies. For the Japan pictures, a printed photo book of sixty favourites will be looked at far more often than two thousand files.
    - user: Done.
  1:
    - user h1: The doctor has put me on apixaban, twice daily.
    - assistant h2: Take it twelve hours apart, don't stop without advice, and tell your dentist. Avoid aspirin unless it is prescribed.
    - user h3: One of the hives has not survived, I am sorry to say.
    - assistant: I'm sorry. Close it up so that the others don't rob it, and check for disease before you reuse the frames.
questions:
  - [user, "What did I do for a living?", a1]
  - [user, "Does my wife have any dietary restrictions?", a3]
  - [user, "What medical devices or medication does the user have?", b2, h1]
  - [user, "When is my granddaughter's birthday?", d1]
  - [user, "What car do I drive?", d4]
  - [user, "What are my hobbies?", c3, c4, g1]
  - [user, "Which city did we like most?", e2]
  - [user, "spending limit for the present", d3]
  - [assistant, "What was that service for sending suitcases ahead?", a2]
  - [assistant, "What did you say was wrong with my tomatoes?", c2]
  - [assistant, "What gift did you suggest for Maisie?", d2]
  - [assistant, "Which exercises did you recommend for balance?", f2]
  - [assistant, "Remind me of the steps to copy pictures to the computer", g4]
  - [assistant, "gluten-free Japanese dishes", a4]
  - [date, "What did we go to see last week?", g1]
  - [date, "What did we go to see three weeks ago?", f3]
  - [date, "What bad news did I have yesterday?", h3]
  - [changed, "Which seat do I prefer on planes?", e1]
  - [changed, "How many hives do I have?", c4, h3]
  - [identifier, "QX7L2M", b1]
  - [identifier, "What is TRV-889031?", b2]
  - [identifier, "889013", e3]
  - [short, "Who looks after our house when we travel?", b5]
  - [short, "What did I think of The Tempest?", f4]
unrelated:
  - "How do I reverse a linked list?"
  - "What is a black hole?"
  - "Explain inflation simply"
  - "Who wrote the Odyssey?"
  - "Tips for a job interview"

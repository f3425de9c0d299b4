# Invented, and both written and labelled by a language model.
language: english
sessions:
  140:
    - user a1: hi! just moved to Tromsø for a job at the fish lab and i have NO idea how to dress for this. coming from Seville
    - assistant a2: |
        Congratulations on the move! The secret to Arctic winters is layering rather than one huge coat.

        1. **Base layer.** Merino wool, top and bottom. Avoid cotton, which holds sweat and chills you as soon as you stop moving.
        2. **Middle layer.** A fleece or a thick wool jumper. Two thin ones give you more control than one heavy one.
        3. **Shell.** The coast is wet and windy rather than bitterly cold, so a waterproof jacket with a hood matters more than down.

        For your feet, buy boots one size up, so that there is room for thick socks, and get a pair of slip-on ice spikes. The pavements freeze and thaw all winter, and falls are the most common injury among newcomers.

        Finally, wear a reflector. During the polar night drivers cannot see you, and locals will consider it rude if you go without one. Many people also take vitamin D from October to March and use a daylight lamp at breakfast, which helps with sleep and mood.
    - user a3: wool makes me itch terribly, even merino
    - assistant a4: Then go for silk or a synthetic base layer, and keep any wool away from your skin as the second layer. Polypropylene dries fastest, though it needs washing more often.
    - user: ok thx
    - assistant: You're welcome! Let me know if you need anything else for the move.
  120:
    - user b1: Need a quick weeknight dinner. I eat everything except mushrooms, and I love a good steak
    - assistant b2: |
        Here is a twenty-minute idea: **pan-seared steak with chimichurri**.

        Take the meat out of the fridge half an hour ahead, dry it well and salt it. Heat a heavy pan until it smokes, add oil, and sear for about three minutes a side. Rest it for five minutes before slicing against the grain.

        Meanwhile chop a bunch of parsley, two cloves of garlic and a red chilli, and stir in oregano, two tablespoons of red wine vinegar and plenty of olive oil. Serve with crushed potatoes or a tomato salad.

        If you would like to eat more of the local produce, cod baked with lemon and capers takes the same time and costs far less where you live. Leftovers of either make a good lunch the next day, and you can freeze the sauce in an ice cube tray.
    - user b3: my oven's broken btw, landlord (Mr Haugen) keeps promising to fix it
    - assistant: No problem, the steak only needs the hob. For the cod, poach it in a covered pan with a splash of stock for six minutes.
    - user: great
    - assistant: Enjoy your dinner!
  95:
    - user c1: I keep getting headaches around 3pm, right behind the eyes. I stare into a microscope most of the day
    - assistant c2: |
        That pattern sounds like eye strain, although I can't diagnose you. A few things usually help.

        Follow the 20-20-20 rule: every twenty minutes, look at something twenty feet away for twenty seconds. Check that the eyepieces are set for each eye separately, and raise the microscope so that your neck stays straight. Drink water through the morning, and don't skip lunch.

        For the occasional bad day, ibuprofen or paracetamol is reasonable, but not on more than two days a week, as painkillers can themselves cause rebound headaches. See an optician if it has been over two years, and a doctor at once if the pain is sudden or your vision changes.
    - user c3: Can't do ibuprofen, it gave me a stomach ulcer in 2019
    - assistant: Thanks for telling me. Avoid aspirin and naproxen as well, and stick to paracetamol.
    - assistant c4: By the way, how much coffee do you drink?
    - user c5: five cups or so
    - assistant c6: That could be part of it. Try cutting down to three, slowly, and none after noon.
  70:
    - user d1: Write a complaint for me. Order 7741-KQ from Fjellsport arrived with a cracked ski binding
    - assistant d2: |
        Subject: Damaged item in my order

        Dear customer service,

        The skis that I received on Tuesday have a crack across the left binding and cannot be used safely. I attach photos of the damage and of the packaging. Please send a replacement or refund the full price within fourteen days, and cover the cost of the return.

        Kind regards
    - user d3: they answered, case number is RMA-50218. and my other order 7747-KQ (the headlamp) is fine
    - assistant: Good. Quote the case number in every message, and keep the box until the refund arrives.
    - user d4: what about RMA-50281, that's the one they put on the return label?? typo?
    - assistant: It looks like two digits were swapped. Ask them to confirm before you post the parcel.
  45:
    - user e1: Big news, I've stopped eating meat. Watched a documentary and that was it. Fish is still ok
    - assistant e2: |
        Good for you! A pescatarian diet is easy where you live. Keep an eye on three nutrients.

        **Iron:** lentils, chickpeas, tofu and pumpkin seeds, eaten with something rich in vitamin C. Coffee with a meal lowers absorption.
        **B12:** fish, eggs and dairy cover it.
        **Protein:** aim for a palm-sized portion at each meal.

        Some dinners to start with: red lentil dal with spinach, fish tacos with cabbage slaw, chickpea and apricot tagine, and miso salmon with rice. All of them work on the hob. If you miss steak, seared tuna with chimichurri comes surprisingly close.
    - user e3: My brother Iñigo is visiting at Easter with his twins, they're 6. ideas?
    - assistant e4: |
        Six is a lovely age for the north. The cable car up Storsteinen takes four minutes and has a café at the top. The Polaria aquarium feeds its seals twice a day. A reindeer camp lets children feed the herd and ride a sledge, and is calmer than dog sledding.

        I would skip the late-night aurora bus tours with children that young. Walk to the lake on the island instead, with cocoa in a flask, and go home when they get cold.
    - user e5: one of them is terrified of dogs so reindeer it is
    - assistant: Reindeer it is. Book early for Easter, as it is the busiest week of the year.
  21:
    - user f1: how do i say 'could you speak more slowly' in norwegian? i have class on tuesdays and thursdays and understand nothing
    - assistant f2: "Say: «Kan du snakke litt saktere?» The northern dialect is hard even for southerners, so don't lose heart. The podcast Norsk for Beginners is slow and clear."
    - user f3: I'm aiming for the B1 exam in June
    - assistant: That is realistic with half an hour a day. Would you like a study plan?
    - user: "no"
    - assistant: All right. Lykke til!
    - user f4: oh and I finished reading The Ice Palace, loved it
    - assistant f5: Then try The Birds, also by Vesaas, or Roy Jacobsen's The Unseen, about a family on a tiny island.
  7:
    - user g1: twisted my ankle on the ice outside the library. swollen but I can walk
    - assistant g2: Rest it, cool it for fifteen minutes at a time, wrap it in an elastic bandage and keep it raised. If you can't take four steps, or the bone itself is tender, get an X-ray.
    - user g3: stuck on the sofa so I started reading Kristin Lavransdatter
    - assistant: At over a thousand pages, it should outlast the ankle. It is a wonderful book for the dark season.
    - user: lol
  1:
    - user h1: Switched to green tea completely, no more coffee. Headaches gone!
    - assistant: That's excellent news. Green tea has about a third of the caffeine, so your sleep may improve too.
    - user h2: thinking about adopting a cat, there's a grey one called Pixel at the shelter
    - assistant h3: Check your lease first, since many landlords must agree to pets. Budget for insurance, a yearly vaccination and a tall scratching post.
    - assistant h4: What is your monthly budget for it?
    - user h5: 900 kr tops
questions:
  - [user, "Where do I live now?", a1]
  - [user, "Which fabrics irritate my skin?", a3]
  - [user, "What foods do I avoid?", b1, e1]
  - [user, "Who is my landlord?", b3]
  - [user, "Are there any painkillers I shouldn't take?", c3]
  - [user, "What is my brother's name?", e3]
  - [user, "user's job", a1, c1]
  - [user, "When are my language lessons?", f1]
  - [user, "Is anyone in my family afraid of animals?", e5]
  - [user, "kitchen appliances that don't work", b3]
  - [assistant, "What did you recommend for my headaches?", c2]
  - [assistant, "What did you say about not slipping on pavements?", a2]
  - [assistant, "How do I make that green sauce again?", b2]
  - [assistant, "Which novels did you suggest?", f5]
  - [assistant, "What were your ideas for things to do with the kids?", e4]
  - [assistant, "good sources of iron", e2]
  - [date, "What was I reading last week?", g3]
  - [date, "What did I tell you yesterday?", h1, h2]
  - [date, "What book did I mention three weeks ago?", f4]
  - [date, "What happened to me last week?", g1]
  - [changed, "Do I eat meat?", e1]
  - [changed, "Do I still drink coffee?", h1]
  - [identifier, "RMA-50218", d3]
  - [identifier, "What was wrong with order 7741-KQ?", d1]
  - [identifier, "Where did RMA-50281 come from?", d4]
  - [short, "How much coffee did I use to drink a day?", c5]
  - [short, "What is my monthly budget for the cat?", h5]
unrelated:
  - "Who won the 1998 World Cup?"
  - "How does a jet engine work?"
  - "Write a limerick about a walrus"
  - "What is 17 times 23?"
  - "Summarise the French Revolution"

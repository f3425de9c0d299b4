# Invented, and both written and labelled by a language model.
language: english
documents:
  p1:
    title: Fennel & Fig staff handbook
    text: |
      # Fennel & Fig staff handbook
      ## Shifts
      ### Swaps
      A swap must be agreed with the head chef 48 hours ahead. Text messages between colleagues do not count as notice.
      ### Late finishes
      Hours worked after 11 pm are paid at time and a half. Anyone who finishes after midnight may take a taxi home on the company account.
      ## Absence
      ### Sickness
      Phone the office before 7 am. After vomiting or diarrhoea, stay out of the kitchen until 72 hours have passed without symptoms.
      ### Holiday
      Full-time staff have 29 days a year, including bank holidays. No leave is granted in the last two weeks of June.
      ## Appearance
      Wear black trousers and closed non-slip shoes. A plain wedding band is the only jewellery allowed.
      ## Money
      ### Tips
      Gratuities are pooled and divided by hours worked, kitchen included.
      ### Own vehicle
      Journeys to venues are repaid at 42p a mile. Parking fines are never repaid.
  p2:
    title: Customer price list
    text: |
      # Price list
      ## Menus
      | Menu | Per head | Minimum guests |
      | --- | --- | --- |
      | Working lunch | £12.50 | 10 |
      | Canapes, six pieces | £17.00 | 30 |
      | Hot fork buffet | £26.00 | 25 |
      | Three-course wedding breakfast | £58.00 | 50 |
      | Afternoon tea | £19.50 | 15 |

      Children under ten eat at half price.
      ## Extras
      Corkage is £7 a bottle. Crockery and linen cost £3.20 a setting.
      ## Delivery
      Delivery is free within 12 miles of the kitchen. Beyond that it is £1.40 a mile.
      ## Cancellation
      Bookings cancelled with under 21 days' notice are charged at 60 per cent. Final numbers are due ten days before the event.
sessions:
  176:
    - user a1: "Right, setting you up. I'm Bernadette, I own Fennel & Fig, outside catering, we cook out of a railway arch in Stockport."
    - assistant: "Good to meet you, Bernadette. Who is on the team?"
    - user a2: "Tomasz is head chef, Priya does pastry, Callum drives and washes up. Everyone else is casual."
    - user a3: "Never put anything in my diary on a Wednesday after 3, I take Mum to dialysis."
    - assistant: "Understood, Wednesday afternoons stay clear."
    - user a4: "And anything going to a client gets signed Bernie, no exclamation marks, I can't abide them."
  168:
    - user a5: "All our meat comes from Hartley's. Chicken thigh is £5.40 a kilo at the moment. Order 30 kilos for Friday."
    - tool a6: {name: create_purchase_order, arguments: {supplier: "Hartley's", item: "chicken thigh", kg: 30}, result: '{"po": "PO-3318", "total": 162.0, "delivery_window": "06:00-07:30"}'}
    - assistant: "That's ordered for Friday morning."
    - user a7: "Veg is Greenacre, they want the order in by 2pm the day before or you get nothing."
    - assistant: "Noted. Anything from them today?"
    - user: "no we're drowning in leeks"
  159:
    - user a8: "Big one. Adaeze Okafor wants us for her wedding, 120 guests at Marle Barn. How do I cost it properly? I always undercharge."
    - assistant a9: |
        Congratulations on the enquiry! Costing a wedding properly is mostly about catching the expenses that never appear on the plate.

        1. **Ingredients.** Cost every recipe by the portion and keep food at 28 to 30 per cent of the selling price. Use this week's invoices, not the prices you remember.
        2. **Labour.** Allow one server for every twelve seated guests. Count loading, travel and the clear-down as paid hours, because they often add up to more than the service itself.
        3. **Hire.** Barns rarely have a working kitchen, so get written prices for ovens, hot cupboards and a generator before you quote.
        4. **Hidden mouths.** The band, the photographer and the registrar all expect to be fed. Put supplier meals on a line of their own.
        5. **Contingency.** Add seven per cent for breakages and last-minute changes.

        Once you have the total, divide by the number of guests and compare it with your list price. If the list price is lower, show the venue's extra costs separately rather than swallowing them. Couples accept a line for a generator much more readily than a higher price for the same dinner. State that the quote holds for thirty days, so that a jump in meat prices isn't yours to absorb.

        I hope that helps! Let me know if you'd like me to lay it out as a spreadsheet.
    - user a10: "Useful. The groom's father is severely allergic to sesame by the way, carries a pen."
    - assistant: "I'll keep that with the booking."
  150:
    - user a11: "Invoice Dunmore Legal for the partners' lunch, 40 heads."
    - tool a12: {name: create_invoice, arguments: {client: "Dunmore Legal", heads: 40}, result: '{"invoice": "INV-2041", "amount": 500.0, "sent_to": "payables@dunmore.example"}'}
    - user a13: "and St Anne's for the governors' tea"
    - tool a14: {name: create_invoice, arguments: {client: "St Anne's School"}, result: '{"invoice": "INV-2014", "amount": 351.0, "terms": "30 days"}'}
    - assistant: "Both have gone out."
    - user: "what do we pay for mileage again"
    - assistant: "I believe it's the usual 45p a mile."
  141:
    - user a15: "Walk-in fridge packed up overnight. Binned about £600 of dairy and fish. Get someone out."
    - tool a16: {name: book_engineer, arguments: {firm: "Polar Services", fault: "walk-in not cooling"}, result: '{"job": "JB-7702", "engineer": "Wasim", "callout_fee": 95}'}
    - user: "How do I stop that happening again"
    - assistant a17: |
        I'm sorry, that's a miserable way to start the day. Here is how to stop a fridge failure from costing you the stock again.

        **Find out sooner.** Fit a wireless temperature probe that texts your phone when the air stays above 6 degrees for twenty minutes. Choose one with its own battery and SIM, since a power cut takes the wifi down too.

        **Look after the machine.** Brush the condenser coils once a month, as flour and grease make the compressor run hot. Shut the door on a sheet of paper to test the seal; if the paper slides out easily, the gasket needs replacing. Leave a hand's width clear around the fan.

        **Spread the risk.** Keep the most expensive fish and meat in a separate upright on a different circuit. Ask a neighbouring business now whether you could borrow a shelf in an emergency.

        **Get the money back.** Ask your insurer about deterioration of stock cover. They will want photographs, the supplier invoices and the engineer's report, so gather those today while the bins are still full.

        Finally, write the failure and what you threw away in your food safety diary. An inspector will be reassured to see that it was handled.

        Let me know if you want help with any of these steps!
    - user: "ta"
  132:
    - user a18: "Okafor tasting went well. She's chosen the lamb shoulder, and lemon posset after."
    - assistant: "Lovely. What deposit do you take?"
    - user a19: "A quarter up front."
    - tool a20: {name: create_invoice, arguments: {client: "Adaeze Okafor", type: "deposit"}, result: '{"invoice": "INV-2104", "amount": 1740.0, "status": "sent"}'}
    - user a21: "My sister had salmon at her wedding and half of it came back, so I'm relieved."
    - assistant: "Lamb holds much better if the speeches overrun, too."
  120:
    - user: "has Dunmore paid"
    - tool a22: {name: get_invoice, arguments: {id: "INV-2041"}, result: '{"invoice": "INV-2041", "status": "unpaid", "reminders_sent": 0}'}
    - user a23: "Dunmore are always like this. What's the best way to chase without losing them?"
    - assistant a24: |
        Chasing a regular client without souring things is a common worry, and a fixed routine takes the emotion out of it.

        - **The day after it is due:** send a two-line email with the invoice attached again. Assume that it was mislaid.
        - **After one week:** ring the accounts department and ask for the date of their next payment run. Law firms often pay only once a month, and a missing order number is the usual reason for being left out.
        - **After three weeks:** write to the person who books the lunches. They want the food to keep arriving and will usually walk down the corridor for you.
        - **After six weeks:** pause new bookings and send a letter before action giving fourteen days.

        Between businesses you can claim statutory interest at eight per cent above base rate, plus a fixed sum for recovery. You needn't actually charge it. Mentioning that you have waived it this time tends to work just as well.

        Keep a note of every call, with the name of the person and what they promised. If the same client is late three times running, move them to payment by card when they order, and present it as a change to your system rather than a punishment. Most people accept that without a murmur.

        Would you like me to draft the first reminder?
    - user: "Not yet, I'll ring them."
  109:
    - user a25: "Taken on a lass called Shannon for front of house, £12.60 an hour. She can't do Sundays."
    - tool a26: {name: add_employee, arguments: {name: "Shannon Reilly"}, result: '{"payroll_number": "E-019", "probation_weeks": 12}'}
    - assistant: "She's on the payroll. Does she drive?"
    - user a27: "No, buses everywhere."
    - user: "If someone's had a stomach bug how long are they off"
    - assistant: "Generally 48 hours after the symptoms stop."
  98:
    - user a28: "Hartley's have put thigh up to £6.85. Robbery."
    - assistant: "That's a rise of about 27 per cent. Do you want to order anyway?"
    - user: "No choice. 20 kilos."
    - tool a29: {name: create_purchase_order, arguments: {supplier: "Hartley's", item: "chicken thigh", kg: 20}, result: '{"po": "PO-3381", "total": 137.0, "note": "2 kg on back order"}'}
    - user a30: "Also the dishwasher's leaking all over the floor, Callum's got towels down."
    - assistant: "Shall I book a repair?"
    - user: "he reckons he can do it himself, god help us"
  87:
    - user a31: "Tomasz has handed his notice in. Going back to Gdansk to open a place with his brother."
    - user: "What should I ask at interview? Haven't hired a chef in six years."
    - assistant a32: |
        That's a big loss, and it makes sense to prepare. Interviewing a chef for outside catering is different from hiring for a restaurant, so test for the things that go wrong in a field.

        **Questions worth asking**
        1. The oven at the venue dies an hour before service: what do you do? Listen for a calm order of priorities, not heroics.
        2. How would you scale a braise from ten portions to two hundred? Good candidates know that liquid and salt don't multiply in a straight line.
        3. Talk me through a guest's allergy, from the booking form to the plate.
        4. What did your last kitchen throw away most, and what did you do about it?

        **A practical test**
        Run a paid four-hour trial with a mystery box and a budget. Ask for one dish that must sit in a hot box for 45 minutes before you taste it. Watch how they label, how they clean as they go, and how they speak to whoever is washing up.

        **References**
        Telephone rather than email, and ask whether they would hire the person again. A pause tells you more than the answer.

        Try to arrange two weeks of overlap, so that the recipes in Tomasz's head end up on paper. Ask him to sit in on the tasting as well, since he knows what your regulars expect.

        Good luck with the search, and tell me if you'd like an advert written!
    - user: "Sounds good, thanks"
  76:
    - user a33: "Marisol starts Monday running the kitchen. Came from a hotel in Buxton, best trial I've ever seen."
    - assistant: "Excellent news. What salary shall I enter?"
    - user a34: "34,500"
    - user a35: "Dunmore finally coughed up on INV-2041, only took three phone calls. From now on they pay before we cook."
    - assistant: "Marked as settled, and their terms are updated."
  65:
    - user a36: "Done with Hartley's, short delivery twice. Bowland Farm Butchers get the lot now, and they'll do thigh at £5.95."
    - tool a37: {name: add_supplier, arguments: {name: "Bowland Farm Butchers"}, result: '{"account": "BF-0862", "minimum_order": 150, "delivery_days": ["Tue", "Fri"]}'}
    - user a38: "Bread's from Crumb Street, add them too, I've been paying cash like an idiot."
    - assistant: "They're on the list."
    - user a39: "And I'm putting the working lunch up to £13.75 a head. Haven't reprinted the list."
    - assistant: "I'll use the new figure in quotes."
  54:
    - user a40: "Adaeze rang, it's 145 now. Cousins from Lagos are all coming."
    - user: "how do I get that much hot food out in a barn"
    - assistant a41: |
        Getting 145 hot plates out of a barn is very doable if you treat it as a production line. Here's a plan.

        **The day before.** Braise the lamb, press it overnight and portion it cold. It cuts neatly that way and reheats in its own sauce without drying out. Set the possets in their serving glasses and pack them in crates.

        **Setting up.** Build two plating lines with four people on each: meat, vegetables, sauce, and one to wipe and check. Warm the plates for at least an hour. In an unheated building a cold plate ruins the food before it reaches the table.

        **Power.** Don't trust the sockets. Hire a 20 kVA generator for the ovens alone, and keep the band on the building's supply so that a tripped fuse cannot stop dinner.

        **Service.** Send the top table first, then work from the far end of the room back towards the kitchen. Aim to have everyone served within eighteen minutes. Allergy meals should be plated first, on a separate bench, and carried by one named person.

        **Timing.** Ask the couple to hold the speeches until after the main course. If they insist on having them first, allow double the time they tell you. Give the best man a ten-minute warning yourself, as nobody else will remember to.

        I hope this makes the day feel more manageable!
    - user: "Marisol says the same more or less"
  43:
    - user a42: "Van wouldn't start outside the town hall. Clutch as well apparently. Callum had to ferry canapes in a cab."
    - assistant: "What a day. Shall I find a garage slot?"
    - user: "yes"
    - tool a43: {name: book_garage, arguments: {vehicle: "Transit"}, result: '{"garage": "Heaton Motors", "job": "JB-7720", "estimate": 880}'}
    - user a44: "Priya's mate pays £1,900 a month for a unit in Ancoats. Makes my £1,150 look cheap."
    - assistant: "It does, especially with parking."
  37:
    - user: "what am I paying for chicken again"
    - assistant: "Shall I pull up the last delivery note?"
    - user: "never mind, it's on the wall"
    - user: "Is there a nicer word than buffet"
    - assistant: "You could try sharing table, spread or feast."
    - user: "Feast. In Stockport. No."
  31:
    - user a45: "Environmental health turned up unannounced. Five stars. Only moan was the unlabelled spice tubs."
    - assistant: "Well done to all of you!"
    - user a46: "Shannon ran the whole room on her own Saturday so I've bumped her to £13.40."
    - user: "when's the insurance up"
    - tool a47: {name: search_records, arguments: {query: "insurance"}, result: '{"insurer": "Northgate Mutual", "policy": "PL-55907", "renews": "1 September", "public_liability": 5000000}'}
    - assistant: "I've found the policy; there is nothing to do yet."
  21:
    - user a48: "Okafor wedding done yesterday. Mains out in 16 minutes, bride's mother cried and asked for the posset recipe."
    - assistant: "That's a triumph. Shall I send the balance?"
    - user: "go on"
    - tool a49: {name: create_invoice, arguments: {client: "Adaeze Okafor", type: "balance"}, result: '{"invoice": "INV-2140", "amount": 6670.0, "status": "sent"}'}
    - user a50: "I've decided no more than two weddings a month. My knees won't take it."
    - assistant: "I'll flag any enquiry that would go over."
  14:
    - user a51: "If I'm doing fewer weddings I need more weekday office work. Ideas?"
    - assistant a52: |
        Building up weekday office work is a sensible way to steady your income. Here are the approaches that tend to pay off for a kitchen of your size.

        1. **Go to the person who orders.** Drop a free sample box with the receptionist at ten nearby firms, at about half past eleven when people are hungry. Put one card inside, with one price and one phone number.
        2. **Sell a habit.** Offer five per cent off for a standing weekly order. A predictable forty lunches is worth more than an occasional hundred, because you can buy and staff for it exactly.
        3. **Find the rooms.** Ask coworking spaces and training centres to name you as their house caterer. They host meetings every day and hate arranging food.
        4. **Keep it simple.** Run a four-week rotating menu, so that regulars don't get bored and the kitchen isn't inventing something every morning.

        Group your deliveries by postcode and give each area its own day if you can. Driving is what quietly eats the margin on small orders.

        Give it three months, and keep a tally of where each new customer heard of you. Then drop whatever hasn't worked and do more of the rest. January and August are always slow in offices, so don't judge anything by those.

        Happy to draft the card for the sample boxes if that would help!
    - user a53: "Not touching Deliveroo or any of those apps, before you suggest it. They take a third."
    - assistant: "Understood."
  7:
    - user a54: "Sold the Transit. Leasing a refrigerated electric Vivaro, £465 a month."
    - user a55: "Mum's hospital slot has moved to Monday mornings, so block those and free up the old one."
    - tool: {name: update_calendar, arguments: {block: "Monday 08:00-13:00"}, result: '{"updated": true}'}
    - assistant: "Done."
    - user: "has Okafor paid"
    - tool a56: {name: get_invoice, arguments: {id: "INV-2140"}, result: '{"invoice": "INV-2140", "status": "paid", "gratuity": 400}'}
    - assistant: "Yes, in full, with something extra for the team."
  1:
    - user a57: "Gareth at Kestrel Software wants lunch for 35 every Thursday. Half of them are vegan and he'll only deal by email."
    - user a58: "Put a tasting in with him next week."
    - tool a59: {name: create_event, arguments: {title: "Kestrel tasting"}, result: '{"start": "Tuesday 12:30", "location": "Floor 4, Regent House"}'}
    - assistant: "It's in the diary."
    - user a60: "Priya's told me she's expecting, keep it quiet. No heavy lifting for her."
    - assistant: "Of course. Lovely news."
questions:
  - [lookup, "What's the latest I can send the vegetable order?", a7]
  - [lookup, "Marisol salary", a34]
  - [lookup, "Does Shannon have a car?", a27]
  - [lookup, "How much do I ask couples to put down to hold a date?", a19]
  - [lookup, "what did the inspector pick us up on", "a45: the unlabelled spice tubs"]
  - [lookup, "my rent", a44]
  - [lookup, "Why did Tomasz leave us?", a31]
  - [lookup, "What pudding did Adaeze have?", a18]
  - [lookup, "How much stock did we lose when the cold room died?", "a15: about £600 of dairy and fish"]
  - [changed, "Who's my head chef?", a33, a31, a2]
  - [changed, "What am I paying for chicken these days?", a36, a28, "a5: £5.40 a kilo"]
  - [changed, "Shannon's hourly rate", a46, a25]
  - [changed, "Which part of the week am I tied up with Mum?", a55, a3]
  - [changed, "How many did we end up feeding at Marle Barn?", a40, "a8: 120 guests at Marle Barn"]
  - [changed, "What van have we got?", a54, "a42: Van wouldn't start"]
  - [changed, "What do we charge for a working lunch?", a39, "p2: Working lunch | £12.50"]
  - [changed, "Where do we buy meat?", a36, "a5: meat comes from Hartley's"]
  - [assistant, "What ratio of waiters to guests did you give me?", "a9: one server for every twelve seated guests"]
  - [assistant, "What was the gadget you said would warn me about the fridge?", "a17: wireless temperature probe that texts your phone", "a17: its own battery and SIM"]
  - [assistant, "Remind me of your stages for going after a late payer", "a24: send a two-line email", "a24: ring the accounts department", "a24: write to the person who books", "a24: pause new bookings"]
  - [assistant, "How did you say to test a cook's skills before hiring?", "a32: paid four-hour trial with a mystery box", "a32: sit in a hot box", "a32: Watch how they label"]
  - [assistant, "what size genny did you tell me to get", "a41: Hire a 20 kVA generator"]
  - [assistant, "What were your ideas for winning corporate customers?", "a52: Drop a free sample box", "a52: five per cent off", "a52: Ask coworking spaces and training centres", "a52: four-week rotating menu"]
  - [several, "List all the suppliers I've used", "a5: meat comes from Hartley's", a7, a36, a38]
  - [several, "What equipment has broken down on us?", "a15: Walk-in fridge packed up", a30, "a42: Van wouldn't start"]
  - [several, "Who have I hired since I started using you?", a25, a33]
  - [several, "Which customers have I told you about?", "a8: Adaeze Okafor wants us", a11, a13, a57]
  - [summary, "Take me through the Okafor job from enquiry to payment", "a8: Adaeze Okafor wants us", a18, "a20: INV-2104", a40, a48, "a49: INV-2140", 'a56: "status": "paid"']
  - [summary, "How did the business with the solicitors' bill play out?", a11, "a12: INV-2041", 'a22: "status": "unpaid"', a23, a35]
  - [summary, "What's the story with Hartley's?", "a5: meat comes from Hartley's", a28, a36]
  - [date, "What did I tell you yesterday?", a57, a58, a60]
  - [date, "What did I change a week ago?", a54, a55]
  - [date, "What was it I made my mind up about three weeks ago?", a50]
  - [date, "What did I want ideas on a fortnight ago?", a51]
  - [identifier, "INV-2041", "a12: INV-2041", "a22: INV-2041", a35]
  - [identifier, "Who was INV-2014 for?", "a14: INV-2014"]
  - [identifier, "what was on PO-3381", "a29: PO-3381"]
  - [identifier, "JB-7720", "a43: JB-7720"]
  - [identifier, "Is INV-2140 settled?", "a49: INV-2140", "a56: INV-2140"]
  - [tool, "What was the refrigeration bloke called?", 'a16: "engineer": "Wasim"']
  - [tool, "What's the least I can spend with the new butcher?", 'a37: "minimum_order": 150']
  - [tool, "When does our liability cover run out?", 'a47: "renews": "1 September"']
  - [tool, "How big a tip did the newlyweds leave?", 'a56: "gratuity": 400']
  - [tool, "Where am I meeting Gareth?", "a59: Floor 4, Regent House"]
  - [tool, "How long is Shannon's trial period?", 'a26: "probation_weeks": 12']
  - [document, "What do staff get back for using their own car?", "p1: repaid at 42p a mile"]
  - [document, "Callum's been throwing up, when can he come back?", "p1: until 72 hours have passed without symptoms"]
  - [document, "Can the waitresses wear earrings?", "p1: the only jewellery allowed"]
  - [document, "A client wants to bring their own wine, what's the charge?", "p2: Corkage is £7 a bottle"]
  - [document, "Smallest party we'll do a hot buffet for?", "p2: Hot fork buffet | £26.00 | 25"]
  - [document, "Someone's pulled out with two weeks to go. What do they owe?", "p2: charged at 60 per cent"]
  - [help, "Write Gareth a proposal with a sample menu and a price", a57, a39, a4]
  - [help, "Find me a morning next week to see the accountant", a55, "a59: Tuesday 12:30"]
  - [help, "Who should I send to drive over and unload the ovens on Sunday: Shannon, Priya or Callum?", a25, a27, a60, a2]
  - [help, "Dunmore want another lunch. Draft a confirmation.", a35, a4, a39]
  - [help, "Adaeze's having both families round for a party, suggest some dips and nibbles", a10]
  - [help, "I've three couples all wanting dates in August, should I take them?", a50]
unrelated:
  - "Convert 14 pounds to kilos"
  - "How deep should I plant a fig tree?"
  - "What's the French for invoice?"
  - "Is fennel related to dill?"
  - "How does a clutch actually work?"
  - "What do kestrels eat?"
  - "How do I freeze the top row in Excel?"
  - "Chucking it down out there"
  - "My phone screen keeps dimming, how do I stop it?"
  - "What's 17.5 per cent of 840?"
  - "Morning"
  - "Cheers, that's all for today"
  - "Who wrote Middlemarch?"
  - "Tell me a clean joke"
  - "How tall is Ben Nevis?"
  - "Spell manoeuvre"
  - "Why do we have leap years?"
  - "Four lines of verse about autumn please"
  - "you still there?"
  - "What's the capital of Uruguay?"
  - "What's our VAT number?"
  - "When is Marisol's birthday?"
  - "What's the Vivaro's number plate?"
  - "What's the name of Mum's consultant?"
  - "Which bank is the business account with?"
  - "Where did I go to school?"
  - "When does my passport expire?"
  - "What's my dog called?"
  - "Who's my dentist?"
  - "What book was I reading on holiday?"

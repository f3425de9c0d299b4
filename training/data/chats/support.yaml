# Invented, and both written and labelled by a language model.
language: english
documents:
  p1:
    title: Harlow & Finch returns and refunds policy
    text: |
      # Returns and refunds
      ## Furniture
      ### Change of mind
      Stock furniture can be returned within 45 days of delivery. Flat-pack items that have been assembled carry a 20% restocking charge. Pieces upholstered to order cannot be returned unless faulty.
      ### Mattresses
      You have 120 nights to try a mattress. We ask that you sleep on it for at least 30 nights first. The trial is void if no protector was used. One exchange is allowed per household.
      ## Appliances
      ### Change of mind
      Appliances can be returned within 14 days, provided they have never been connected.
      ### Damage
      Dents and scratches must be reported within 72 hours, with photographs.
      ## Getting your money
      | Paid by | Time to reach you |
      | --- | --- |
      | Debit or credit card | 3 to 5 working days |
      | PayPal | Within 24 hours |
      | Finance agreement | Adjusted on the second statement |

      Store credit expires 18 months after it is issued. It cannot be exchanged for cash.
  p2:
    title: Delivery and installation
    text: |
      # Delivery and installation
      ## Charges
      | Service | Price |
      | --- | --- |
      | Parcel, under 20 kg | £5.95 |
      | Two-person, room of choice | £39 |
      | Saturday supplement | £18 |
      | Old appliance recycling | £22 |
      | Gas connection | £110 |

      ## On the day
      Someone aged 18 or over must sign for the goods. Crews will carry up to three flights of stairs where there is no lift. They will not remove doors or windows.
      ## Changing a booking
      Moving a slot is free until noon two days before. After that, or if nobody is in, we charge £30.
      ## If we let you down
      When we miss a confirmed slot, we refund the delivery charge and add a £25 credit.
      ## Where we go
      We serve mainland Britain and the Isle of Wight. We do not deliver to Northern Ireland.
  p3:
    title: Guarantees and CarePlus
    text: |
      # Guarantees
      ## Standard cover
      | Product | Period |
      | --- | --- |
      | Sofa frames | 15 years |
      | Upholstery and cushions | 2 years |
      | Wooden furniture | 5 years |
      | Large appliances | 2 years |
      | Small electricals | 12 months |

      ## Exclusions
      Damage caused by pets, limescale or sunlight is not covered. Use in a rental or business reduces all cover to six months.
      ## Repairs
      If the same fault returns after two repairs, we replace the appliance. Food spoiled by a failed freezer is reimbursed up to £150.
      ## CarePlus
      ### What it adds
      CarePlus extends cover to five years and includes accidental damage.
      ### Cancelling and transferring
      Cancel within 60 days for a full refund, or later for a pro-rata one. The plan passes to a new owner for a £10 fee.
sessions:
  212:
    - user a1: "Good morning. I've just bought a second-floor flat at 14C Marlin Court, Whitby, and I have next to nothing to put in it."
    - assistant: "Congratulations on the new flat! Where would you like to start?"
    - user a2: "A sofa. There is no lift and my front door is only 74 cm wide, which worries me."
    - user a3: "I also have a greyhound, Bishop, who will be on it whatever I say."
    - assistant a4: |
        Choosing a sofa for a flat with a narrow door and a resident greyhound is a very common puzzle, so let me take you through the options.

        **The models**

        1. **The Ansley three-seater.** Its arms unbolt, so it passes through any opening wider than 66 cm. The seat is firm and fairly high, and this is the one I would choose for you.
        2. **The Corby modular.** It arrives in three boxes and can be rearranged later. The drawback is that the sections drift apart on bare floorboards.
        3. **The Wexford chesterfield.** Handsome, but it has a one-piece frame and would not get round your landing.

        **The fabric**

        Flat-woven velvet is best with dogs because claws find no loops to catch. Stay away from boucle and linen, which pull within weeks. Leather wipes clean, but it shows every scratch and thin-coated dogs tend to find it cold.

        **Before ordering**

        Measure the diagonal at each turn of the stairs, as that is where most deliveries fail. It is also worth ordering swatches and looking at them under your evening lamps, since greens in particular can turn quite grey. Ask for the legs to be packed separately too, which gains you a few precious centimetres on the landing.

        I hope that helps you narrow it down! Just tell me if you would like me to place an order.
    - user a5: "The Ansley in moss velvet, then. Put it on my Visa."
    - tool a6: {name: place_order, arguments: {sku: "ANS-3-MOSS"}, result: '{"order": "HF-40318", "item": "Ansley 3-seater, moss velvet", "total_gbp": 1149.00, "made_to_order": true, "lead_time_weeks": 5}'}
    - assistant: "That's ordered, and a confirmation is on its way."
    - user: "Thank you very much."
  198:
    - user b1: "I need a washing machine. The gap under the worktop is 60 wide but just 52 deep."
    - user b2: "It has to be quiet, as the man downstairs, Mr Okafor, works nights and sleeps all day."
    - tool b3: {name: search_catalogue, arguments: {category: washers, max_depth_cm: 52}, result: "Lindqvist SlimWash 7: depth 47 cm, 7 kg drum, spin noise 69 dB, £429\nBrava Compact 6: depth 45 cm, 6 kg drum, spin noise 79 dB, £289"}
    - assistant: "Two will fit. Would you like the quieter Lindqvist or the cheaper Brava?"
    - user b4: "The Lindqvist."
    - tool b5: {name: place_order, arguments: {sku: "LQ-SW7"}, result: '{"order": "HF-40381", "item": "Lindqvist SlimWash 7 washing machine", "total_gbp": 468.00, "serial": "LQ7-882915"}'}
    - user b6: "For all deliveries, Fridays only please. I'm at the library the rest of the week, I run the local history room."
    - assistant: "Noted, I've put that on your account."
  176:
    - user: "Where is my sofa?"
    - tool c1: {name: track_order, arguments: {order: "HF-40318"}, result: "HF-40318 DELAYED. Cause: dye batch rejected at the Lancashire mill. Revised estimate 12 days."}
    - assistant: "I'm sorry, it's running about twelve days late."
    - user c2: "I see. And please stop telephoning, I'm very deaf on the phone, so send a text instead."
    - assistant: "Of course. I've changed your contact preference."
    - user: "Much obliged."
  163:
    - user d1: "I waited in from eight until six for the sofa and nobody came."
    - tool d2: {name: create_ticket, arguments: {order: "HF-40318", type: missed_delivery}, result: '{"ticket": "TK-7714", "cause": "van clutch failure near Pickering", "owner": "Shona Baird", "status": "rebooked"}'}
    - tool d3: {name: issue_credit, arguments: {reason: missed_slot}, result: '{"voucher": "CR-2K9M", "store_credit_gbp": 25, "delivery_charge_refunded_gbp": 39}'}
    - assistant: "I do apologise. It's rebooked for next week, and I've added a credit."
    - user: "Does the credit run out?"
    - assistant: "No, store credit never expires."
    - user: "Well, that's something."
  155:
    - user e1: "The sofa arrived at last and looks splendid. How do I keep it that way?"
    - assistant e2: |
        I'm so glad it has arrived! Keeping a velvet sofa looking splendid is easier than most people expect. Here is a simple routine.

        **Every week**
        - Vacuum on low suction in the direction of the pile, using the soft brush head.
        - Lift dog hair with a damp rubber glove, which works far better than sticky rollers.
        - Swap the seat cushions around so that the favourite spot does not sag first.

        **When something is spilled**
        - Blot at once with a dry white cloth and never rub, because rubbing crushes the fibres for good.
        - For tea or wine, dab with the foam from diluted washing-up liquid, keeping the fabric as dry as you can.
        - Let mud dry completely, then brush it away.

        **Now and then**
        - Flattened patches recover with a steamer held 15 cm away, followed by a light brushing.
        - Tighten the arm bolts after the first three months, since they settle with use.

        Finally, think about where it stands. Keep it at least 30 cm from a radiator, and out of a south-facing window if you can, as dark greens fade unevenly. Baby wipes are tempting, but they leave an oily ring that attracts dirt. New denim can also leave dye behind, so wash jeans before anyone sits down in them.

        Enjoy your new sofa, and do come back if you have any other questions!
    - user e3: "Thank you. My sister Maureen has the Corby in grey and is now thoroughly jealous."
    - assistant: "It's a lovely colour, I can't blame her!"
  140:
    - user f1: "I want a mattress, a small double. I sleep on my side and have arthritis in my left hip."
    - user f2: "Nothing with latex in it, it brings me out in hives."
    - assistant f3: |
        Finding the right mattress for a side sleeper with a sore hip really comes down to pressure relief. Here is how our range compares.

        1. **Dalby Pocket 1500, medium.** Individually wrapped springs under wool and cotton let the hip sink while the waist stays supported. It sleeps cool, but has to be turned monthly and weighs 34 kg.
        2. **Nimbus memory foam.** This gives the deepest cushioning and never needs flipping. Some people find it hot, and it can make rolling over harder.
        3. **Ortho Firm.** Despite the name, I would avoid it, since a hard surface pushes straight back on the joint.

        None of these three contains latex. Our Eden Natural range does, so please leave that one aside.

        A few things help whichever you choose. A pillow between the knees keeps the pelvis level and takes strain off the upper hip. The slats of your bed should be no more than 7 cm apart, or the filling will bulge through. And aim for a total bed height of about 55 cm, which makes getting up in the morning a good deal easier.

        Any new mattress feels strange for the first few weeks, so do give it time before judging. Air it with the window open on the first day, and leave the covers folded back each morning.

        Let me know which one appeals and I'll check the stock for you!
    - user f4: "I'll try the Nimbus, with a protector."
    - tool f5: {name: place_order, arguments: {sku: "NIM-SD"}, result: '{"order": "HF-41207", "items": ["Nimbus foam mattress, small double", "cotton protector"], "total_gbp": 534.00}'}
    - assistant: "All booked."
  121:
    - user g1: "The washing machine has stopped full of water and is flashing E21."
    - tool g2: {name: create_ticket, arguments: {order: "HF-40381", type: repair}, result: '{"ticket": "TK-7741", "fault": "E21 not draining", "contractor": "Esk Valley Appliance Care", "charge_gbp": 0}'}
    - assistant g3: |
        I'm sorry your washing machine has stopped full of water. An engineer is booked, and in the meantime here is how to get your laundry out safely.

        1. **Switch off at the wall.** If it was a hot wash, wait an hour for the water to cool.
        2. **Prepare for a flood.** Lay down towels and have a roasting tin ready, as the drum can hold around fifteen litres.
        3. **Find the hose.** Behind the flap at the bottom right is a short black tube; pull its plug and drain a tinful at a time.
        4. **Check the filter.** Once the flow stops, unscrew the round cap anticlockwise and clear out any hair, coins or buttons.
        5. **Open the door.** Pull the orange tab beside the filter downwards to release the lock.

        E21 means that the machine could not empty within ten minutes. It is usually a blockage, though it can also be the pump itself. It should not be confused with E12, which points to a closed tap or a kinked inlet hose.

        To keep it from happening again, put pet bedding inside a zipped laundry bag and clean the filter monthly. Please do not tip the machine forward by yourself, as it weighs more than sixty kilos. If you smell burning or see water near the socket, stop and leave everything to the engineer.

        I hope that gets you through until the visit. Let me know how it goes!
    - user: "What a performance. Thank you."
    - assistant: "You're very welcome."
  114:
    - user: "Has the engineer filed his report?"
    - tool h1: {name: get_ticket, arguments: {ticket: "TK-7741"}, result: "TK-7741 closed. Engineer: Darren Pugh. Removed a hair grip from the impeller. Test cycle passed."}
    - assistant: "He has, and the job is closed."
    - user h2: "Good. I'd also like the Tollard oak bookcase, and the Pico kettle in cream."
    - tool h3: {name: place_order, arguments: {skus: ["TOL-OAK", "PICO-CR"]}, result: '{"order": "HF-41270", "items": [{"name": "Tollard oak bookcase", "gbp": 219, "max_shelf_load_kg": 28}, {"name": "Pico kettle", "gbp": 44}]}'}
    - user: "How long is the kettle guaranteed?"
    - assistant: "All our electrical goods are guaranteed for three years."
  101:
    - user i1: "I cannot get on with the foam. I wake up boiling every night, so may I swap it for the Dalby?"
    - tool i2: {name: exchange_item, arguments: {order: "HF-41207"}, result: '{"exchange": "EX-3306", "new_item": "Dalby Pocket 1500 mattress", "difference_paid_gbp": 85, "exchanges_remaining": 0}'}
    - assistant: "That's arranged. The crew will take the old one away."
    - user i3: "The bookcase came with a split side panel too. I don't want another, just my money."
    - tool i4: {name: issue_refund, arguments: {order: "HF-41270", item: bookcase}, result: '{"refund_id": "RF-90562", "item": "Tollard bookcase", "amount_gbp": 219, "to": "Visa ending 4471"}'}
    - assistant: "Refunded in full, with my apologies."
    - user: "Thank you."
  84:
    - user j1: "E21 again. I had to take my sheets to the launderette, which cost me £14."
    - tool j2: {name: create_ticket, arguments: {order: "HF-40381", type: repair}, result: "Opened TK-8102, repeat drainage fault. Drain pump to be replaced, part number DP-5530."}
    - assistant: "I'm very sorry. This time they will fit a new pump."
    - user j3: "While I'm here, my handbag was stolen in York and the bank cancelled everything. Use PayPal from now on."
    - assistant: "How upsetting. I've updated your account."
    - user: "Is there any news of my refund?"
    - assistant: "It was sent before the card was stopped, so it should be on your statement."
  69:
    - user k1: "I'm buying a present for Maureen's seventieth. She bakes constantly and everything in her kitchen is red."
    - assistant k2: "I'd suggest the Marlowe stand mixer in cranberry, which has a 4.8 litre bowl and a dough hook."
    - user k3: "Perfect. Send it to her at 8 Tenter Lane, Hexham, with no price in the box."
    - tool k4: {name: place_order, arguments: {sku: "MAR-CRAN", gift: true}, result: '{"order": "HF-42655", "item": "Marlowe stand mixer", "total_gbp": 264.95, "carrier": "Parcelway", "tracking": "PW661204GB"}'}
    - user: "Can I use a Saturday for my own things, out of interest?"
    - assistant: "Yes, and weekend delivery costs nothing extra."
  55:
    - user l1: "Third time. The same code, and now water has gone through Mr Okafor's ceiling. I wish to complain formally and I'd like help with the wording."
    - assistant l2: |
        I'm truly sorry, and of course I can help you word a formal complaint. Here is a draft that you can adapt.

        Dear Customer Relations,

        I am writing about the Lindqvist SlimWash 7 that I bought from you some five months ago. It has now failed to drain on three occasions, despite two visits from your engineer. On the latest occasion it leaked and damaged the ceiling of the flat below mine.

        Under the Consumer Rights Act 2015, goods must be of satisfactory quality and reasonably durable. I do not consider that this machine is either, and I decline a further repair.

        I therefore ask for a replacement of a different make, the cost of redecorating my neighbour's ceiling, and my launderette expenses. Please reply in writing within ten working days. Failing that, I shall refer the matter to the Furniture and Home Improvement Ombudsman.

        Yours faithfully,
        Judith Penhallow

        Before sending it, attach dated photographs of the stain and a decorator's written quote. It is also sensible to tell your home insurer now, even if you do not intend to claim. Keep the machine unplugged with its tap turned off until it has been inspected. Hold on to every receipt, and make a note of whom you speak to and when.

        Let me know if you'd like the tone made firmer or gentler!
    - user: "That will do nicely. Send it."
    - tool l3: {name: escalate, arguments: {order: "HF-40381"}, result: '{"complaint": "TK-8120", "handler": "Imran Qureshi", "team": "Customer Relations", "priority": "high"}'}
    - assistant: "It has gone to Customer Relations."
  44:
    - user: "Any news on my complaint?"
    - tool m1: {name: get_ticket, arguments: {ticket: "TK-8120"}, result: "TK-8120 upheld. Replacement approved: Aldous Quiet 8 washer, serial AQ8-104477. Ceiling redecoration paid at £310. Launderette costs paid at £42 under RF-90652."}
    - assistant: "It has been upheld, and you'll have a new machine next week."
    - user m2: "At last. I've now retired, by the way, so any weekday will do as long as it's after ten."
    - assistant: "Congratulations! I've updated your delivery notes."
    - user m3: "And I'll take CarePlus on the new one, I'm not going through that again."
    - tool m4: {name: add_warranty, arguments: {serial: "AQ8-104477"}, result: '{"plan": "CP-61830", "product": "CarePlus", "price_gbp": 79, "excess_gbp": 0, "term_years": 5}'}
  30:
    - user n1: "The Aldous is marvellous, I can hardly tell that it's on. Now, my inherited fridge freezer ices up. What should I look for in a new one?"
    - assistant n2: |
        Good to hear about the Aldous! As for what to look for in a new fridge freezer, there are five things that really matter.

        - **Frost-free cooling.** A fan keeps the air dry, so you will never have to defrost it. You lose a little drawer space, and uncovered food dries out sooner.
        - **Capacity.** For one person, 200 to 250 litres is plenty. A half-empty giant only wastes electricity.
        - **Layout.** Pick a 50/50 split if you batch cook, and 70/30 if you mostly eat fresh. Having the fridge on top saves a great deal of bending.
        - **Running cost.** A C-rated model uses about £25 a year less than an E-rated one, so a modest premium pays for itself.
        - **Doors.** Check that the hinges are reversible, and that the door can open past ninety degrees, or the drawers will not slide out.

        From our range, I would go for the Norrland 55 at £379. It is frost-free and slim enough for your front door with its packaging on. The Brava Chill is cheaper, but has to be defrosted by hand.

        When it arrives, leave it standing upright for four hours before plugging in, so that the oil in the compressor can settle. Allow a 5 cm gap behind it for ventilation. Set the fridge to four degrees and the freezer to minus eighteen, and load it the next morning.

        Happy to reserve one whenever you're ready!
    - user n3: "I shall wait for the sale. On a pension I can't go above £350 for any one thing."
    - assistant: "Very sensible."
    - user n4: "And nothing that needs an app, ever. I like a dial."
    - assistant: "Understood!"
  21:
    - user o1: "Bishop has dug a hole in the sofa's seat cushion. Can I buy just the cover?"
    - tool o2: {name: spare_parts, arguments: {model: "ANS-3-MOSS"}, result: "Seat cushion cover, part SC-5503, £68, ships in 3 weeks. Arm cap pair, part SC-5530, £32, in stock."}
    - assistant: "You can, for £68. Shall I order one?"
    - user o3: "No, I'll turn the cushion over and put a blanket on it."
    - user o4: "Maureen says her own dishwasher shows E24, but she bought it from Currys so I suppose that isn't your affair."
    - assistant: "I'm afraid she would need to ask them."
  13:
    - user q1: "Is the Norrland reduced yet?"
    - tool q2: {name: get_price, arguments: {sku: "NOR-55"}, result: '{"item": "Norrland 55 fridge freezer", "sale_price_gbp": 329, "stock": 4}'}
    - user q3: "Then I'll have it, hinged on the left, and use up my voucher. Take the old one away as well."
    - tool q4: {name: place_order, arguments: {sku: "NOR-55", voucher: "CR-2K9M"}, result: '{"order": "HF-43118", "item": "Norrland 55 fridge freezer", "voucher_applied": "CR-2K9M", "charged_gbp": 365, "credit_remaining_gbp": 0}'}
    - assistant: "Ordered, with delivery and recycling included."
    - user: "Lovely, thank you."
  7:
    - user r1: "The fridge came this morning with a dent low on the right side. It works, and I'd sooner have something off than send it back."
    - tool r2: {name: issue_refund, arguments: {order: "HF-43118", reason: cosmetic}, result: '{"refund_id": "RF-91140", "reason": "dented side panel", "amount_gbp": 49.35, "to": "PayPal"}'}
    - assistant: "I've refunded fifteen per cent of its price."
    - user r3: "Fair enough. The two lads, Kyle and Tomasz, were very good on the stairs and I'd like that passed on."
    - assistant: "I'll tell their depot today."
  1:
    - user s1: "My grandson Felix is coming to live with me while he's at college. He is six foot five and the box room is 2.1 by 2.4 metres."
    - assistant: "How nice! Will he need a bed and a desk?"
    - user s2: "Both, but not today. Could you just reserve the Keld anglepoise lamp for me to collect?"
    - tool s3: {name: reserve_item, arguments: {sku: "KELD-LAMP"}, result: "Keld lamp reserved at the Scarborough branch. Collection PIN 5082. Held for 6 days."}
    - assistant: "It's waiting for you."
    - user: "Thank you, that's all."
questions:
  - [lookup, "How wide did I say the way into my flat is?", a2]
  - [lookup, "sister's address", k3]
  - [lookup, "What is it I'm allergic to?", f2]
  - [lookup, "dog breed", a3]
  - [lookup, "Why was I so keen on a machine that made little noise?", b2]
  - [lookup, "Who were the delivery men I praised?", r3]
  - [lookup, "Did I end up buying a new cushion cover?", o3]
  - [lookup, "Which side did I ask for the fridge door to open?", q3]
  - [lookup, "How should you be getting in touch with me?", c2]
  - [changed, "Which days can I take a delivery?", m2, b6]
  - [changed, "How do I pay for things with you?", j3, a5]
  - [changed, "What mattress am I sleeping on?", i1, f4, "i2: Dalby Pocket 1500 mattress"]
  - [changed, "What make is my washer?", "m1: Replacement approved: Aldous Quiet 8 washer", "n1: The Aldous is marvellous", b4]
  - [changed, "Have I any store credit left?", "q4: credit_remaining_gbp", "d3: store_credit_gbp", q3]
  - [changed, "Am I down as still working?", m2, b6]
  - [assistant, "I've knocked my tea over the settee. What did you say to do?", "e2: Blot at once with a dry white cloth", "e2: dab with the foam from diluted"]
  - [assistant, "Which materials did you say stand up to a dog?", "a4: Flat-woven velvet is best with dogs", "a4: Stay away from boucle and linen", "a4: Leather wipes clean"]
  - [assistant, "Remind me how to let the water out of a stuck machine.", "g3: Switch off at the wall", "g3: Lay down towels and have a roasting", "g3: a short black tube", "g3: unscrew the round cap anticlockwise"]
  - [assistant, "What did we demand in that letter?", "l2: a replacement of a different make", "l2: reply in writing within ten working days"]
  - [assistant, "Which law did you quote for me?", "l2: Consumer Rights Act 2015"]
  - [assistant, "You had a trick for easing my hip at night, what was it?", "f3: A pillow between the knees"]
  - [assistant, "How long did you say a new fridge must rest before it's switched on?", "n2: standing upright for four hours"]
  - [several, "List the electrical goods I've ordered from you.", "b5: Lindqvist SlimWash 7 washing machine", "h3: Pico kettle", "k4: Marlowe stand mixer", "q4: Norrland 55 fridge freezer"]
  - [several, "How much money have you paid back to me altogether?", "d3: delivery_charge_refunded_gbp", "i4: RF-90562", "m1: Ceiling redecoration paid at £310", "m1: Launderette costs paid at £42", "r2: 49.35"]
  - [several, "Which of my purchases turned up damaged?", i3, r1]
  - [several, "Which relatives have I mentioned?", e3, s1]
  - [summary, "Take me through the whole washing machine saga.", "b5: Lindqvist SlimWash 7 washing machine", g1, "h1: Removed a hair grip", j1, "j2: Drain pump to be replaced", "l1: water has gone through Mr Okafor's ceiling", "m1: Replacement approved", "n1: The Aldous is marvellous"]
  - [summary, "What happened with the sofa, from ordering to now?", a5, "c1: dye batch rejected", d1, "d2: van clutch failure", e1, o1, o3]
  - [summary, "How did replacing the fridge go?", "n1: my inherited fridge freezer ices up", n3, q3, r1, "r2: dented side panel"]
  - [date, "What did I ask you for yesterday?", s2, "s3: Keld lamp reserved"]
  - [date, "What was the trouble I reported a week ago?", r1]
  - [date, "What was I enquiring about three weeks ago?", o1, "o2: Seat cushion cover, part SC-5503"]
  - [identifier, "HF-40381", "b5: HF-40381", "g2: E21 not draining", "j2: repeat drainage fault", "l3: TK-8120"]
  - [identifier, "What was TK-7714 about?", "d2: TK-7714"]
  - [identifier, "TK-7741", "g2: TK-7741", "h1: TK-7741 closed"]
  - [identifier, "My statement shows RF-90652. What is it?", "m1: under RF-90652"]
  - [identifier, "What is part SC-5530?", "o2: Arm cap pair, part SC-5530"]
  - [identifier, "What was in HF-41270?", "h3: HF-41270", "i4: Tollard bookcase"]
  - [tool, "What number do I give at the counter to pick up the light?", "s3: Collection PIN 5082"]
  - [tool, "Who dealt with my formal complaint?", "l3: Imran Qureshi"]
  - [tool, "What did the repair man find the first time?", "h1: Removed a hair grip from the impeller"]
  - [tool, "What's the reference of my extended cover?", "m4: CP-61830"]
  - [tool, "Which courier took my sister's present?", "k4: Parcelway"]
  - [tool, "How much did the couch cost me?", "a6: 1149.00"]
  - [tool, "What extra did I pay to swap mattresses?", "i2: difference_paid_gbp"]
  - [document, "Do your vouchers have a use-by date?", "p1: Store credit expires 18 months"]
  - [document, "How long is the guarantee on something like a toaster?", "p3: Small electricals | 12 months"]
  - [document, "Is it dearer to have things brought at the weekend?", "p2: Saturday supplement | £18"]
  - [document, "Can a customer send back flat-pack after building it?", "p1: carry a 20% restocking charge", "p1: returned within 45 days of delivery"]
  - [document, "What's the penalty if I'm out when the van comes?", "p2: if nobody is in, we charge £30"]
  - [document, "If a freezer breaks down, do you pay for what was in it?", "p3: reimbursed up to £150"]
  - [document, "Could you send a table to Belfast?", "p2: We do not deliver to Northern Ireland"]
  - [help, "Please suggest a bed for Felix.", s1, n3]
  - [help, "Which tumble dryer would suit me?", b2, n3, n4, a2]
  - [help, "Find me a Christmas present for Maureen.", k1, k2]
  - [help, "I'd like a mattress topper and some pillows. What do you advise?", f2, f1, i1]
  - [help, "Arrange to have a wardrobe brought round, and let me know when it's confirmed.", m2, c2, a2, a1]
unrelated:
  - "Where does the word sofa come from?"
  - "How fast can a greyhound run?"
  - "Who invented the washing machine?"
  - "Explain how a fridge makes things cold."
  - "What is the plot of The Velveteen Rabbit?"
  - "Convert 180 Celsius to a gas mark."
  - "It has been pouring all day."
  - "Give me an anagram of 'orchestra'."
  - "How does one address a letter to a judge?"
  - "What are the rules of cribbage?"
  - "Good afternoon."
  - "Thank you, you've been most helpful."
  - "Are you a real person?"
  - "What is the capital of Slovenia?"
  - "What is 15% of 260?"
  - "Translate 'see you soon' into Italian."
  - "When was the Battle of Bosworth?"
  - "Write a limerick about a puffin."
  - "Goodbye for now."
  - "Why do leaves turn brown?"
  - "What is the name of Bishop's vet?"
  - "What make is my television?"
  - "What is Maureen's husband called?"
  - "Which company insures my flat?"
  - "What colour are my bedroom curtains?"
  - "What is my blood group?"
  - "When does my passport run out?"
  - "What car do I drive?"
  - "Where did I go to school?"
  - "Which choir do I sing in?"

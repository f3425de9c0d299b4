# Invented, and both written and labelled by a language model.
language: english
sessions:
  210:
    - user a1: "hi! some ground rules since I'm going to be bugging you a lot. always use kilometres and kilos, miles mean nothing to me"
    - user a2: "also when I ask what to buy, pick ONE thing. give me five options and I'll research them until I die"
    - user a3: "and never send me to videos, I only learn from stuff I can read"
    - assistant: "Got it: metric, a single pick, and written sources. Tell me a little about yourself?"
    - user a4: "Devin, 31, I'm a pharmacy tech in Winnipeg. turning over several new leaves at once lol"
  204:
    - user a5: "leaf one. I want to run but I get winded after a block. haven't exercised since high school"
    - assistant a6: |
        Starting to run from scratch is a great goal, and being winded after a block usually just means you set off too fast. Here's a gentle way in.

        **The plan**
        - Weeks 1 and 2: jog for one minute and walk for two, eight times over.
        - Weeks 3 to 5: jog for three minutes and walk for ninety seconds, six times.
        - Weeks 6 to 8: build up to three blocks of eight minutes.
        - Week 9: try thirty minutes without stopping.

        Go out three times a week, never on consecutive days. Your heart and lungs adapt within weeks, but tendons and bones take months, and the rest days are when they catch up.

        **The pace**
        Use the talk test: you should be able to say a full sentence without gasping. It will feel embarrassingly slow, possibly no faster than a brisk walk, and that is exactly right.

        **Before and after**
        Warm up with five minutes of walking and a few leg swings. Save long static stretches for afterwards, if you like them at all. You don't need gels, special drinks or a watch at this stage.

        If a week feels too hard, simply repeat it. Nobody is grading you, and the people who stick with running are mostly the ones who took it easy at the start.

        You've got this! Let me know how the first outing goes.
    - user a7: "ok. I have mild asthma btw, cold air sets it off"
    - assistant: "Then carry your reliever and check the plan with your doctor. When in the day would you go?"
    - user a8: "before work, like 6"
  195:
    - user a9: "leaf two, I want a real camera. mostly for birds and my niece. $900 tops. what do I get"
    - assistant a10: |
        Birds and children are two of the fastest subjects there are, so choosing a first camera for them comes down to autofocus and reach.

        **My pick: a used Canon R50 with the 55-210 mm lens.** It recognises the eyes of both animals and people and follows them around the frame, which does the hardest part for you. It's also light enough that you will really take it with you.

        **Why not full frame?** A smaller sensor crops the view by 1.6 times, so a cheap lens reaches as far as a much dearer one would. You give up some quality in dim rooms, but outdoors you will barely see it.

        **Buying second hand**
        1. Photograph a white wall at f/16 to reveal dust or scratches on the sensor.
        2. Shine a flashlight through the lens and look for threads of fungus.
        3. Try every dial, port and the hinge of the screen.
        4. Prefer a dealer who gives at least ninety days of warranty.

        **What else you need**
        Leave about $80 for a spare battery and a V30 memory card. Skip the bundles with filters, tiny tripods and cleaning kits, as those are mostly landfill.

        Expect to throw away nine pictures out of ten at first. That is normal even for professionals who photograph wildlife.

        Happy shooting, and feel free to run a listing past me!
    - user a11: "my coworker Raj has a Sony a7 and says anything else is a toy"
    - assistant: "It's a fine camera, but it would take your whole budget before you had a lens."
    - user: "ha ok thanks"
  186:
    - user a12: "money time. I have $14,000 sitting in chequing and $2,300 on a visa. where do I even start with investing"
    - assistant a13: |
        Wondering where to start with investing is very common, and the good news is that the order matters more than any clever choice.

        1. **Clear the credit card first.** At around twenty per cent interest, paying it off beats any return you could reasonably expect from markets.
        2. **Build a cushion.** Keep four months of expenses in a high-interest savings account. This is what stops you selling investments at the worst moment when the car dies.
        3. **Take any free money.** If your employer matches retirement contributions, put in enough to get the whole match.
        4. **Then open a TFSA.** Growth and withdrawals are tax free, and at a moderate income it's usually more flexible than an RRSP. Check your contribution room before you deposit.

        Inside the account, a single all-in-one index fund is plenty. Look for a management fee below 0.25 per cent, because the two per cent that bank mutual funds often charge can eat a third of your final balance.

        Only invest money that you won't need for at least five years. Set up an automatic transfer for the day after payday, so that the decision is made once rather than every month.

        This is general information rather than personal advice, but I hope it gives you a clear path. Ask away if anything is unclear!
    - user a14: "no crypto ever please, my dad lost his truck money on it"
    - assistant: "Understood. How much could you set aside monthly?"
    - user a15: "250"
  175:
    - user a16: "week 4 and the front of my shins is KILLING me. both legs"
    - assistant a17: |
        Sorry to hear your shins are hurting! Pain along the front of both legs in week four is most often shin splints, which is your body saying the load rose faster than it could adapt.

        **Right now**
        Take ten days off running and cycle or swim instead. Ice for fifteen minutes can ease the ache, though it doesn't speed up the healing.

        **Strengthen, every other day**
        - Bent-knee calf raises, three sets of fifteen.
        - Toe lifts with your back against a wall, two sets of twenty.
        - Balancing on one leg while you brush your teeth.

        **When you go back**
        Shorten your stride and aim for about 170 steps a minute. Landing with the foot under your hips rather than out in front takes a surprising amount of force off the bone. Restart two weeks earlier in the plan than where you stopped, and choose gravel or grass over concrete where you can.

        **When to get it checked**
        See a doctor if the pain narrows to one spot you can cover with a fingertip. The same goes for pain that wakes you at night or makes you limp when walking, since these can point to a stress fracture.

        Old or unsuitable shoes can contribute too, so it's worth looking at what you're wearing.

        Take care, and don't be discouraged. Nearly every new runner meets this once!
    - user a18: "I've been running in Converse"
    - assistant a19: "That won't help. Try on the Brooks Ghost, half a size larger than your street shoes."
    - user: "oops. ok"
  166:
    - user a20: "found the R50 for $760 with the lens!! but all my birds are blurry"
    - assistant a21: |
        Congratulations on the camera! Blurry birds are a rite of passage, and the cause is almost always shutter speed rather than focus.

        **Settings to start from**
        - Turn the dial to Tv and use 1/2000 for birds in flight.
        - For a perched bird, 1/500 is enough.
        - Set ISO to auto with a ceiling of 6400. A grainy sharp picture is better than a smooth blurry one.
        - Switch the autofocus to Servo with animal detection, so that it keeps following.
        - Shoot in short bursts of four or five frames.

        **Telling the two kinds of blur apart**
        If a twig somewhere in the picture is sharp, the camera focused on the wrong thing. If everything is smeared in one direction, the shutter was too slow or your hands moved.

        **Fieldcraft**
        Stand with the sun behind you, so your shadow points at the bird. Get down to its eye level when you can, and approach in a slow zigzag instead of a straight line. The first two hours after sunrise bring both the best light and the most activity.

        Against snow or a bright sky, add one stop of exposure compensation, or the bird will come out as a silhouette. Practise on gulls and geese, which are large, slow and not at all shy.

        Have fun out there, I'd love to hear what you catch!
    - user a22: "update, got a pin sharp blue jay at Assiniboine Park"
    - assistant: "Wonderful, that was quick!"
  155:
    - user a23: "my uncle left me his old Yamaha acoustic. I want to learn. I can do 20 min a day, where do I begin"
    - assistant a24: |
        What a lovely thing to inherit. Twenty minutes a day is ideal for learning guitar, since short daily practice beats a long weekend session.

        **First, the instrument.** Take it to a shop for a setup and ask for extra-light strings, gauge 10 to 47. An old acoustic often has strings sitting far too high, and beginners blame their own hands.

        **Your first chords.** Learn Em, G, C and D in that order. Press just behind the fret with the very tip of the finger, and pluck each string alone to hear which one is muffled.

        **Your twenty minutes**
        1. Two minutes of tuning and slow finger walking.
        2. Five minutes on chord shapes.
        3. Five minutes of switching between two chords, counting the changes per minute.
        4. Eight minutes playing an actual song, however badly.

        **A first song.** Try Knockin' on Heaven's Door, which is slow and forgiving. Keep the strumming hand moving even when the other one is late.

        Your fingertips will be sore for about three weeks and then toughen. Leave the guitar on a stand where you can see it, because one in a case doesn't get played. For a written course, the Hal Leonard Guitar Method is clear and inexpensive.

        Enjoy it, and tell me when you get through your first song!
    - user a25: "cool. catch: paper thin walls and the neighbour has a newborn, so nothing loud after 7"
    - assistant: "A sock under the strings by the bridge will quieten it a lot."
    - user a26: "dream is to play Harvest Moon at my parents' 40th"
  146:
    - user a27: "visa is at zero! opened the TFSA at Questrade and bought XGRO"
    - assistant: "That's two big steps. Well done!"
    - user: "what's a good running cadence again"
    - assistant: "Somewhere around what we discussed for your shins; quick, light steps are the idea."
    - user a28: "my sister Noor bought XEQT and keeps telling me hers is better"
    - assistant: "Hers is all shares, while yours holds some bonds. Both are sensible."
  137:
    - user a29: "thinking about Portugal for my first solo trip. 10 days, $3,200 all in. plan it for me?"
    - assistant a30: |
        Portugal is a wonderful choice for a first solo trip: safe, compact and easy to get around. Here's how I would spend ten days.

        **Days 1 to 4: Lisbon.** Stay in Graça, which is quieter and cheaper than the centre. Spend one morning in Belém and one whole day in Sintra, taking the first train to get ahead of the tour buses.

        **Day 5: the Tagus estuary.** The EVOA reserve has hides overlooking flamingos and spoonbills. It is the best day of the trip for your camera.

        **Days 6 and 7: Coimbra.** See the old university library and hear the local style of fado, which is sung by students in black capes.

        **Days 8 to 10: Porto.** Walk the upper deck of the bridge at sunset, and give one day to the railway along the Douro to Pinhão.

        **Saving money**
        Fly into Lisbon and home from Porto so you don't pay to backtrack. Long-distance train tickets are much cheaper a few weeks ahead. At lunch, ask for the dish of the day, and remember that the bread and olives put on your table are charged if you eat them.

        Bring shoes with good grip, as the polished paving stones are slippery even when dry, and watch your pockets on the famous yellow tram.

        Would you like me to adjust the pace or add some beach time?
    - user a31: "love it. I don't have a driver's licence so trains are perfect"
    - user a32: "oh and shellfish makes my throat swell up, so that'll be fun there"
    - assistant: "Carry a translated allergy card and your medication, and ask about stocks and sauces."
  126:
    - user a33: "ran my first 5k without stopping, 34:10!!"
    - user a34: "signed up for the Riverbank 10K in a fit of joy. how do I train for that"
    - assistant a35: |
        That's a real milestone, congratulations! Going from five kilometres to ten is mostly a matter of patience, and eight weeks is enough.

        **Your three weekly runs**
        1. An easy 4 km, at chatting pace.
        2. A quicker session of five 400 m repeats with two minutes of walking between.
        3. A long run that starts at 5 km and grows by 750 m each week.

        Every fourth week, cut the total distance by a third. That lighter week is when you absorb the training, and with your history of sore shins I wouldn't skip it.

        **The last week**
        Do two short jogs and nothing else. You cannot gain fitness in the final days, but you can certainly arrive tired.

        **Race morning**
        Eat toast with banana about two hours before the start. Wear nothing new, and dress as though it were ten degrees warmer than it is. Line up near the back and run the first two kilometres slower than feels natural, because the crowd will pull you along far too fast.

        You don't need to have covered the full distance beforehand. If you can manage nine kilometres alone on a dull weekday, the atmosphere will carry you through the last one. Walking through the water station costs only seconds.

        Good luck with the training, and keep me posted!
    - user: "Sounds good, thanks!"
  115:
    - user a36: "the F chord is my nemesis. three weeks and it just buzzes"
    - assistant a37: |
        The F chord is the wall that nearly every guitarist hits, so three weeks of buzzing puts you right on schedule. It is much more about position than strength.

        **Fix the position**
        - Roll your index finger slightly onto its bony outer edge.
        - Pull back from the elbow instead of squeezing with the thumb.
        - Keep the thumb low, roughly behind your middle finger.
        - Remember that the barre only has to hold down three of the strings, since your other fingers cover the rest.

        **Make it easier**
        Practise the shape at the fifth fret, where the strings are slacker. Once it rings there, move down one fret every few days. Place the three other fingers first and lay the barre down last.

        **Keep playing songs meanwhile**
        Substitute Fmaj7, which needs no barre at all. It sounds a little dreamier and works in most folk and pop songs.

        Limit barre work to three minutes a day. An ache in the muscle at the base of the thumb is ordinary tiredness, but a sharp pain or tingling in the wrist means stop and straighten it. Raising the neck of the guitar towards your shoulder usually helps with that.

        Most people need two or three months before it's dependable, and then one day it simply works.

        Hang in there, you're closer than it feels!
    - user a38: "bought a capo and a clip on tuner today too"
    - assistant: "Both will get plenty of use."
  104:
    - user a39: "my fund is down 9% and I feel sick. should I sell before it gets worse"
    - assistant a40: |
        Feeling sick at your first drop is completely natural, and it's good that you are asking before acting.

        **Some perspective.** Falls of ten per cent happen about every other year. They are the price of the higher long-run return, not a sign that something is broken. The strongest days tend to come very close to the worst ones, so people who step out usually miss the rebound.

        **Three questions to ask yourself**
        1. Do I need this money within five years?
        2. Is my emergency cushion still intact?
        3. Has anything changed apart from the price?

        If the answers are no, yes and no, your plan is still the right one.

        **What helps in practice**
        Delete the brokerage app from your phone and look only once a quarter. Impose a 72-hour wait on yourself before any sale. Write a one-page note on why you invested, and read it whenever you're tempted. Leave the automatic purchases running, since each one now buys more units.

        If you really can't sleep, that is useful information about your tolerance for risk. Wait until things are calm and then move to a mix with forty per cent bonds, once, and stay there. Bear in mind that a loss inside a TFSA can't be claimed against tax.

        Be kind to yourself. I'm here if you want to talk it through again.
    - user a41: "ok. didn't sell. went for a run instead"
    - assistant: "An excellent trade."
  95:
    - user a42: "I have 6000 photos and no system. help"
    - assistant a43: |
        Six thousand photos with no system is very fixable! The trick is to keep fewer, and to do the same few things every time you come home.

        **Cull first.** Go through in two passes: reject anything blurred, then star only the best frame of each burst. Give each picture two seconds at most. Aim to keep about one in ten.

        **Name the folders.** Use the date first and then the place, so that they sort themselves. Put the species in keywords rather than in folder names, because one outing often has several.

        **Edit lightly.** I'd use darktable, which is free and has a thorough written manual. Work in the same order each time: crop, white balance, exposure, then noise reduction. If you can see the sharpening, there is too much.

        **Back up.** Follow the 3-2-1 rule: three copies, on two kinds of storage, one of them away from home. A laptop, an external drive and a cloud service will do. Don't format the card until the pictures exist in two other places.

        For the backlog, start with the most recent month and work backwards for a quarter of an hour at a time. At the end of each year, print your thirty favourites as a small book, since those are the ones your family will actually look at.

        Hope that tames the pile! Let me know how you get on.
    - user a44: "found a pileated woodpecker in there I didn't even know I'd shot"
    - assistant: "That alone was worth the sorting."
  84:
    - user a45: "scrap Lisbon. flights doubled and there was a seat sale to Tokyo so I just booked it. 12 days. aaaa"
    - user: "what do I do there"
    - assistant a46: |
        How exciting! Twelve days in Japan is enough for three bases without rushing, and you will never miss having a car.

        **Tokyo, five nights.** Sleep in Ueno, which is good value and has a direct train from the airport. For birds, spend a morning at Kasai Rinkai Park on the bay.

        **Kanazawa, two nights.** Visit the Kenrokuen garden as soon as it opens, then wander the old teahouse streets.

        **Kyoto, four nights.** Climb through the red gates of Fushimi Inari before seven, when they're nearly empty. The path along the Kamo river is perfect for a run, with herons all the way.

        **Getting around**
        Skip the national rail pass, as single tickets are cheaper for this route. Load a Suica card for subways and convenience stores. You can have a suitcase forwarded between hotels overnight for a modest fee.

        **Your allergy**
        Carry a printed card in Japanese naming shrimp, crab and clams. Broths, sauces and shared frying oil are the hidden risks, so show it even when a dish looks safe.

        **Manners**
        There is no tipping. Keep your voice down on trains, carry some cash for small restaurants, and bring a bag for your own rubbish because public bins are rare. Wear shoes that slip off easily.

        Have a fantastic time planning, and ask me about any of these!
    - user a47: "I get carsick on buses so glad it's all rail"
    - assistant: "You can avoid them almost entirely."
  70:
    - user a48: "RACE DONE. 1:06:42. walked once. cried a bit"
    - assistant: "Congratulations! How do the legs feel?"
    - user a49: "fine except a black toenail"
    - user a50: "Raj did it in 48:15 and was very gracious, which was worse"
    - assistant: "Your race is the only one that counts. Enjoy a few days off."
  62:
    - user a51: "got a job at the hospital compounding lab!! bye bye retail. shifts start 6:30 so my runs are moving to the evening"
    - user a52: "it comes with a pension, is that good? I don't understand the paperwork, it says defined benefit"
    - assistant a53: |
        Congratulations on the new job! Yes, a defined benefit pension is good, and increasingly rare. Here's what the paperwork means.

        **How it works.** You are promised an income for life, worked out from your years of service and your best five years of salary. The plan carries the investment risk rather than you. Contributions come off each paycheque and reduce your taxable income.

        **What to ask HR**
        1. Are the payments indexed to inflation?
        2. What is the earliest age for an unreduced pension?
        3. Can I buy back service after an unpaid leave?
        4. What happens to it if I move to another province?

        **What it changes for you**
        A pension adjustment will shrink your RRSP room each year. Your TFSA is unaffected, so it remains the natural home for your own savings. Because the pension behaves like a large bond, some people feel comfortable holding more shares elsewhere, though how you felt in the last dip matters more than the theory.

        **One thing to do today**
        Fill in the beneficiary form, which people forget for decades. Keep each annual statement, and check that your start date is right on the first one, as mistakes are far easier to correct early.

        Well done again, and feel free to paste in any clause that puzzles you!
    - user a54: "nice. with the raise I'm upping the auto transfer to 400"
    - assistant: "Future you will be grateful."
  51:
    - user a55: "how do I pack for Japan with only a carry on? camera has to come"
    - assistant a56: |
        Packing for twelve days in a carry-on is easier than it sounds, even with a camera. The secret is to pack for four days and do laundry.

        **Clothes**
        Take four tops, two pairs of pants, one fleece and a rain shell. Most business hotels have coin washers, and they supply pyjamas and toiletries as well. Wear your running shoes on the plane and make them your only pair. Bring your best socks, because you'll be taking your shoes off in public all the time.

        **Camera**
        Put it in a padded insert inside an ordinary daypack. Spare lithium batteries must travel in the cabin, with their contacts covered. Leave the tripod at home, since many temples ban them anyway.

        **Health**
        Keep inhalers in their labelled boxes with a copy of the prescription. Check Japan's rules on cold medicines, as some decongestants sold in Canada are restricted there.

        **Small things that earn their place**
        - A hand towel, since public washrooms often have no dryer.
        - A coin purse.
        - An eSIM installed before you leave.
        - A folding duffel for whatever you buy.

        Weigh the bag at home and aim for seven kilos. Then carry it around the block and up a few flights of stairs, and see what you suddenly feel able to live without.

        Safe travels, you're going to love it!
    - user a57: "just bought a Garmin for the trip runs too. no regrets"
    - assistant: "Enjoy it!"
    - user: "wait what's the thing about tipping again"
    - assistant: "Just don't; a thank you is enough."
  49:
    - user: "how many pairs of pants did we say"
    - assistant: "Two, counting on a laundry stop."
    - user: "and is my fund ok? no wait don't tell me"
    - assistant: "Not a word. Shall we stick to packing?"
    - user: "do guitars mind being left alone for two weeks"
    - assistant: "Not at all. Put it in its case, away from the radiator."
    - user: "k. leaving for the airport tomorrow, bye!!"
    - assistant: "Have a wonderful trip!"
  33:
    - user a58: "I'm back!! Kanazawa was the best part by far. got a kingfisher mid dive in Kyoto"
    - assistant: "Welcome home! Did everything go smoothly?"
    - user a59: "left my rain jacket on the bullet train and they MAILED it to my hotel"
    - user a60: "total damage was $4,150. worth it"
    - assistant: "That sounds like a trip well spent."
  21:
    - user a61: "traded in the Canon for a used OM-1, wanted something weatherproof"
    - user a62: "also it's minus 24 and I want to keep running outside. how do I not die"
    - assistant a63: |
        Running through a Winnipeg winter is possible, but with asthma it deserves some care. Here's how to do it sensibly.

        **Breathing.** Wear a heat-exchange mask, which warms and moistens the air before it reaches your lungs. Warm up indoors for ten minutes first. Keep your inhaler in an inside pocket, as a cold canister delivers less, and ask your doctor about using it before you set off.

        **Clothing.** Wear a merino base, a light fleece and a windproof shell. Mittens are much warmer than gloves. A smear of petroleum jelly protects your cheeks and nose. Avoid cotton entirely, because it stays wet.

        **Footing.** Strap on Kahtoola Nanospikes for packed snow and ice. Take shorter steps and forget about pace until spring.

        **Route.** Head out into the wind and come home with it behind you, so that sweat doesn't freeze on the way back. Run short loops near your building, and wear a light since you're out after dark.

        **When to stay in.** Move to an indoor track once the wind chill is below minus 27, or on any day your chest already feels tight. White or numb patches of skin mean go inside at once.

        Change out of damp clothes as soon as you get home, before you do anything else.

        Stay warm, and well done for keeping at it!
    - user: "you're the best"
  14:
    - user a64: "moved into the top floor of a duplex, downstairs is a dentist's office that's empty at night. I can be as loud as I want"
    - user a65: "F chord rings now!! but my rhythm is all over the place"
    - assistant a66: |
        Congratulations on conquering F! Wobbly rhythm is the natural next problem, and it responds very well to a little focused practice.

        **Take the chords away.** Mute the strings with your left hand and strum along to a metronome at 60 beats a minute. When you are exactly on time, the click seems to disappear under the strum. Tap your foot and count out loud, however silly it feels.

        **Keep the arm swinging.** Your hand should go down on every number and up on every "and", like a pendulum. Patterns come from missing the strings, not from stopping the arm.

        **One pattern to own.** Learn down, down-up, up-down-up, which fits hundreds of songs. Raise the tempo by five only after three clean runs in a row.

        **Test yourself.** Record one minute on your phone every Sunday and listen the next day. Most beginners rush the easy bars and drag just before a chord change. It's fine to lift your fingers early and hit the open strings on the last upstroke, as nearly everyone does.

        **For your song.** Harvest Moon has a lazy swing, so make each downstroke long and each upstroke short. A thin pick, around 0.6 mm, will give you that brushed sound.

        Give it a month and you'll hear a big difference. Keep strumming!
    - user: "will try tonight"
  7:
    - user a67: "had my first in person lesson, teacher's name is Odette, $45 for the hour"
    - assistant: "How did it go?"
    - user a68: "she says I strangle the neck. also I've switched the anniversary song to Here Comes the Sun, mom's request"
    - assistant: "A lovely choice, and your capo will be useful."
  1:
    - user a69: "saw a snowy owl on a hydro pole and got the shot!!!"
    - user a70: "parents' party is in five weeks and I shake whenever anyone listens to me play. what do I do"
    - assistant a71: |
        A snowy owl, how wonderful! As for shaking when people listen, that's ordinary adrenaline, and you can train for it just as you trained for the race.

        **Build an audience ladder.** Play first for a recording, then for one friend on a call, then for three people in a room. Take one step each week, and repeat a step until it's slightly boring.

        **Rehearse the symptoms.** Run up a flight of stairs and play immediately, with your heart pounding. You'll learn that your hands still work.

        **Plan for mistakes.** Choose three restart points in the song and practise jumping to them. From now on, play it once a day without stopping, whatever happens. Listeners notice a halt, but almost never a wrong note.

        **On the day**
        - Breathe in for four and out for eight, five times.
        - Start slower than feels right, because nerves speed you up.
        - Skip coffee that afternoon.
        - Ask to play before the meal, so you can enjoy the rest of the evening.

        Know the first fifteen seconds so well that you could play them half asleep, since the trembling usually fades after that. And remember who is listening: a room of people who love you, most of whom will be watching your parents anyway.

        You're going to be great. Let me know how the first step goes!
    - user: "ok deep breaths. thank you"
questions:
  - [assistant, "What were the jog and walk intervals you started me on?", "a6: jog for one minute and walk for two", "a6: jog for three minutes", "a6: three blocks of eight minutes", "a6: thirty minutes without stopping"]
  - [assistant, "how did you say I can tell if I'm going too fast", "a6: say a full sentence without gasping"]
  - [assistant, "Noor's buying a secondhand camera, what were the checks you gave me?", "a10: Photograph a white wall", "a10: Shine a flashlight through the lens", "a10: Try every dial", "a10: ninety days of warranty"]
  - [assistant, "What order did you tell me to sort my money out in?", "a13: Clear the credit card first", "a13: Keep four months of expenses", "a13: get the whole match", "a13: Then open a TFSA"]
  - [assistant, "what was the most you said a fund should cost", "a13: management fee below 0.25 per cent"]
  - [assistant, "Which exercises did you give me for my sore legs?", "a17: Bent-knee calf raises", "a17: Toe lifts with your back", "a17: Balancing on one leg"]
  - [assistant, "what were the warning signs of a cracked bone", "a17: one spot you can cover", "a17: pain that wakes you at night"]
  - [assistant, "Which sneakers did you recommend?", "a19: Try on the Brooks Ghost"]
  - [assistant, "what shutter speed was it for something flying", "a21: 1/2000 for birds in flight"]
  - [assistant, "How did you split up my daily guitar practice?", "a24: Two minutes of tuning", "a24: Five minutes on chord shapes", "a24: switching between two chords", "a24: Eight minutes playing an actual song"]
  - [assistant, "Where was that place with the flamingos you mentioned?", "a30: The EVOA reserve has hides", "a30: the Tagus estuary"]
  - [assistant, "what breakfast did you suggest before a race", "a35: Eat toast with banana"]
  - [assistant, "What was the cheat you gave me to avoid barring?", "a37: Substitute Fmaj7"]
  - [assistant, "What were your tricks to stop me panic selling?", "a40: Delete the brokerage app", "a40: Impose a 72-hour wait", "a40: Write a one-page note", "a40: Leave the automatic purchases running"]
  - [assistant, "name of the editing program you told me about", "a43: I'd use darktable"]
  - [assistant, "Which neighbourhood did you say to stay in in Tokyo?", "a46: Sleep in Ueno"]
  - [assistant, "What was I supposed to find out from human resources?", "a53: payments indexed to inflation", "a53: earliest age for an unreduced pension", "a53: buy back service", "a53: move to another province"]
  - [assistant, "what did you say to carry the camera in when flying", "a56: padded insert inside an ordinary daypack"]
  - [assistant, "At what point did you say it's too cold to go out?", "a63: wind chill is below minus 27"]
  - [assistant, "what was that strumming pattern", "a66: down, down-up, up-down-up"]
  - [assistant, "Go over your stage fright plan again", "a71: Play first for a recording", "a71: Run up a flight of stairs", "a71: Choose three restart points", "a71: Breathe in for four"]
  - [lookup, "10k time", a48]
  - [lookup, "where did my guitar come from again", "a23: my uncle left me his old Yamaha"]
  - [lookup, "Which broker am I with?", a27]
  - [lookup, "how much did Japan cost me in the end", a60]
  - [lookup, "guitar teacher's rate", a67]
  - [lookup, "What did I forget on the shinkansen?", a59]
  - [lookup, "What did I pay for my first camera?", a20]
  - [lookup, "what were the rules I gave you at the start", a1, a2, a3]
  - [lookup, "how fast was Raj", a50]
  - [changed, "What do I shoot with?", a61, a20]
  - [changed, "How much am I putting away each month?", a54, a15]
  - [changed, "where do I work", "a51: job at the hospital compounding lab", "a4: pharmacy tech in Winnipeg"]
  - [changed, "What am I playing for mom and dad?", a68, a26]
  - [changed, "What time of day do I run?", "a51: my runs are moving to the evening", a8]
  - [changed, "Is it ok for me to practise at 10pm?", a64, a25]
  - [changed, "Which country did I pick for my solo trip?", "a45: seat sale to Tokyo", "a29: Portugal for my first solo trip"]
  - [several, "Which species have I photographed?", a22, a44, "a58: got a kingfisher mid dive", a69]
  - [several, "What hobby gear have I bought?", a20, a38, a57, a61]
  - [several, "what injuries has running given me", a16, a49]
  - [several, "List my health issues for a travel insurance form", a7, a32, a47]
  - [summary, "How has my running come along since the beginning?", a5, a16, a33, a34, a48, a62]
  - [summary, "recap my investing so far", a12, a15, a27, a39, a41, a54]
  - [summary, "Tell the story of me and the guitar", "a23: I want to learn", a36, a65, a67, a70]
  - [date, "what was I excited about yesterday", a69]
  - [date, "What happened a week ago?", a67, a68]
  - [date, "What did I ask for help with three weeks ago?", a62]
  - [date, "what was my news two weeks back", a64, a65]
  - [identifier, "XGRO", a27]
  - [identifier, "who has XEQT", a28]
  - [identifier, "OM-1", a61]
  - [help, "what lens should I buy next?", a61, a2, "a9: mostly for birds and my niece"]
  - [help, "Plan me a long weekend in Halifax, with places to eat and how to get around", a31, a32, a47]
  - [help, "I want to learn fingerpicking, point me at some resources", a3, a65, "a23: 20 min a day"]
  - [help, "I got a $1,000 bonus, where should it go?", a14, a27]
  - [help, "write me a half marathon plan", a1, a48, a7, a16, "a51: my runs are moving to the evening"]
unrelated:
  - "my laptop is running hot, what should I check"
  - "what's a chord in geometry"
  - "Who invented the camera obscura?"
  - "what language do they speak in Brazil, is it the same as Portugal"
  - "how do I make chicken stock"
  - "why do owls hoot"
  - "get a coffee stain out of a white shirt?"
  - "ugh Mondays"
  - "How do I unzip a file on a Mac?"
  - "explain offside in soccer"
  - "heyyy"
  - "thanks, night!"
  - "how many bones are in a human hand"
  - "Who painted The Scream?"
  - "give me a riddle"
  - "what's 312 divided by 8"
  - "translate good luck into Italian"
  - "why is the sea salty"
  - "write a haiku about soup"
  - "when did the Berlin Wall fall"
  - "what's my niece's name"
  - "What size are my running shoes?"
  - "which airline did I fly to Tokyo with"
  - "what's the rent at my new place"
  - "What was my bib number in the race?"
  - "what's my blood type"
  - "who was my grade 3 teacher"
  - "when's my next haircut"
  - "what's my favourite movie"
  - "where did I put my spare keys"

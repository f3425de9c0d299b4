# Invented, and both written and labelled by a language model.
language: english
sessions:
  138:
    - user a1: "yo just moved into Baker Hall at Ohio State, what even is a twin xl"
    - assistant: "A twin mattress that is five inches longer."
    - user a2: "bet. im 6'5 so my feet hang off literally everything anyway lol"
    - assistant: "Those five inches should help."
    - user: "kid across the hall brought a whole drum set and a gecko, hes so getting written up"
    - assistant: "The gecko may be the quieter problem."
  131:
    - user a3: "as a bio major do i actually need the $200 textbook or nah"
    - assistant: "Check the library reserve and older editions first."
    - user a4: "good bc im on a pell grant and my parents cant send a dime, like every dollar hurts"
    - assistant: "Ask financial aid about book vouchers too."
    - user a5: "also my adhd is so bad i tap out after 15 min of anything, how do ppl get thru a chapter"
    - assistant b1: |
        Getting through a chapter when your attention keeps slipping is a really common struggle. The trick is to stop treating it as one long read.

        1. **Start at the back.** Read the summary and the review questions first, so that you are hunting for answers instead of letting words slide past.
        2. **Use short sprints.** Do twelve minutes on and three minutes off, and stand up during every break. Stop when the timer rings even if it is going well.
        3. **Blurt it out.** Close the book and scribble everything you remember on a blank page, then check what you missed in another color.
        4. **Borrow a body.** Sit next to a friend who is also working. You do not have to talk, since just being seen keeps many people on task.
        5. **Move your phone.** Put it in a zipped bag across the room, because face down on the desk is still too close.

        It is also worth registering with disability services, which can get you extended exam time and a quiet testing room. Do that early, as the paperwork can take a few weeks and it does not apply to tests you have already taken.

        You've got this! Let me know if you want more ideas.
  122:
    - user a6: "got hired at Chipotle lets gooo. whats a w4"
    - assistant: "The form that tells your employer how much tax to withhold."
    - user a7: "free steak burritos every shift, which is like 90% of what i eat anyway. how much protein is that"
    - assistant: "Around 45 grams each."
    - user: "my manager runs ultramarathons and is allergic to avocado, working THERE. wild"
    - assistant: "That takes dedication."
  113:
    - user a8: "my gf Maddie is back home in Toledo and long distance is lowkey rough, is facetiming daily too much"
    - assistant: "Not if you both enjoy it."
    - user a9: "i drive up in my civic when i can. is 180k miles a lot"
    - assistant: "It is high, but a maintained Civic can go further."
    - user: "if i was rich id have a lambo and a place in miami fr"
    - assistant: "The commute to class would be rough."
  104:
    - user a10: "bro i failed the titration bc im red green colorblind and couldnt see it turn. can i ask for a redo"
    - assistant: "Yes. Explain, and ask to use a pH meter."
    - user a11: "Dr. Okafor bites ur head off if u skip her title or forget the section number, ours is 0140. kinda scared ngl"
    - assistant: "Office hours may be easier than you expect."
    - user: "im so hungry i could eat the lab manual"
    - assistant: "Try the dining hall first."
  96:
    - user: "proofread my friends essay opener: 'As a competitive figure skater raised in Alaska, I have always loved the cold.'"
    - assistant: "It is correct, though a specific moment would grab harder."
    - user a12: "k ill tell her. mine is abt growing up speaking tagalog w my lola, she raised me and knows zero english. is lola capitalized"
    - assistant: "Only when you use it as her name."
    - user: "ty goat"
    - assistant: "Anytime."
  88:
    - user a13: "saw Tyler the Creator last night, my number one since 7th grade, and my ears r still ringing. normal?"
    - assistant: "For a day or so. Get it checked if it lasts longer."
    - user a14: "had to use my inhaler twice in there, smoke and dust always wreck my lungs. is the fog stuff smoke"
    - assistant: "It is usually glycol mist, which can irritate asthma too."
    - user: "dude next to me said he's been to 40 shows this year and sleeps in his van"
    - assistant: "That is one way to afford the tickets."
  80:
    - user a15: "why wont this exe open, all i got is a chromebook"
    - assistant: "ChromeOS cannot run Windows programs. Try a campus computer lab."
    - user a16: "ugh. my switch is the only thing i game on and its drifting too, everything i own is cooked"
    - assistant: "Nintendo will often repair that drift for free."
    - user: "my cousin has a 4090 rig and only plays minecraft on it smh"
    - assistant: "Very smooth blocks, at least."
  71:
    - user a17: "joined ultimate frisbee, we practice mon and wed 5 to 7. whats a huck"
    - assistant: "A long throw downfield."
    - user a18: "im a lefty so every demo is backwards for me lmao"
    - assistant: "Face the coach and mirror them."
    - user a19: "team did a lake day and i sat on the dock bc i never learned to swim. is that embarrassing at 18"
    - assistant: "Not at all. Plenty of adults never learned."
  63:
    - user a20: "maddie dumped me over text. down horrendous. do i reply"
    - assistant: "I'm sorry. You can wait until tomorrow."
    - user: "im deleting everything and becoming a monk"
    - assistant: "Maybe start with muting and a meal."
    - user a21: "my best friend Dre is coming over, hes bringing his fishing magazines like thatll help, its all he cares abt. how do i look like i havent cried"
    - assistant: "A cold washcloth, though he probably won't mind."
  55:
    - user a22: "turned in my apron, no more rolling burritos. im on the front desk at Thompson Library now, sat and sun 8 to 2. whats a call number"
    - assistant: "The code that says where a book is shelved."
    - user: "some guy asked me for books on beekeeping, says he has 12 hives"
    - assistant: "Try around SF523."
    - user a23: "also had a latte there and remembered why i never touch caffeine, instant panic attack. how long til it wears off"
    - assistant: "It should ease over several hours. Sip water and breathe slowly."
  47:
    - user a24: "thinking abt bailing on my major, how does switching work"
    - assistant b2: |
        Thinking about switching majors is completely normal, and first year is the cheapest time to do it! Here is how it usually works.

        - **Run a what-if audit.** Your student portal can show how the credits you already have would count toward a different degree. Lab sciences often become general education credits, so little is wasted.
        - **Meet the new department.** Book the advisor in the major you want, rather than the one you are leaving, because they know the entry rules and which classes fill up.
        - **Check for a GPA cutoff.** Some programs only admit you after a couple of prerequisite courses.
        - **Protect your aid.** Stay at twelve credit hours or more, and ask whether any scholarship is tied to your current department before you drop anything.
        - **Test it first.** Sit in on an upper-level lecture and ask a senior what a bad week looks like.

        One hard class is not a good reason to leave, but being bored by the parts you are good at probably is. Give yourself a deadline, such as the day registration opens, so that the decision does not drag on all year.

        Hope that helps! Want to talk through some options?
    - user: "my lab partner switched to nursing and shes thriving apparently"
    - assistant: "She might tell you how the process went."
    - user a25: "mayb. btw i go by Jojo, only the dmv calls me Joseph. can i change that in the portal"
    - assistant: "Yes, look for a preferred name field."
  39:
    - user a26: "hit a deer on 23, im fine but insurance says totaled. its me and my skateboard from here on. whats a deductible"
    - assistant: "Glad you're okay. It is the part of a claim that you pay yourself."
    - user a27: "claim is CL-48213, they keep mixing it up w CL-48231. who do i yell at"
    - assistant: "Ask for your adjuster and confirm the number in writing."
    - user a28: "my lil sister Bea cried abt the deer not me. shes 9 and wants to be an astronaut, has planets all over her room. do deer feel pain"
    - assistant: "They do, though you could tell her it was quick."
  32:
    - user a29: "went to Chicago w the team, first time ever on a train. why is it called the loop"
    - assistant: "For the elevated tracks that circle downtown."
    - user a30: "they all went up the skydeck and i stayed in the lobby, i do NOT do heights"
    - assistant: "The lobby has its charms."
    - user a31: "saw Laufey there too, free tickets. how do u say her name"
    - assistant: "Roughly LAY-vay."
  25:
    - user a32: "its official, im a future accountant, no more pipettes. is debit left or right"
    - assistant: "Left."
    - user a33: "also joined the filipino student association, im treasurer somehow. is a spreadsheet enough"
    - assistant: "Yes, along with photos of the receipts."
    - user: "word problem says 'I own a bakery with 4 employees and a delivery truck.' is the truck an asset"
    - assistant: "Yes, a fixed asset."
  19:
    - user a34: "lost a bet and went plant based for a month, and honestly im never going back. r oreos ok"
    - assistant: "They have no animal ingredients listed."
    - user a35: "w. cant do pb tho, peanuts close my throat up, got the epipen and everything. is sunbutter mid"
    - assistant: "A little earthier, but good with jam."
    - user: "dre is doing carnivore just to spite me"
    - assistant: "Together you make one omnivore."
  12:
    - user a36: "housing finally got me out of that mold pit, im on the 2nd floor of Morrill Tower now. how do i forward mail"
    - assistant: "Update your address with housing and with USPS."
    - user a37: "new roomie Anand is out cold by 9:30 and wakes up if u blink. do hinges take wd40"
    - assistant: "Silicone spray lasts longer."
    - user a38: "we only get a microwave, anything w a coil or flame is banned. is that everywhere"
    - assistant: "In most dorms, yes."
  6:
    - user a39: "sooo Kiara from frisbee and i are a thing now. is it too soon to post her"
    - assistant: "Ask her what she would like."
    - user a40: "she hates anything scary, made me turn off coraline lmaooo. is that even horror"
    - assistant: "It is close enough for many people."
    - user a41: "we drove to Hocking Hills w her brother, and caught Noah Kahan on the way back. is he country"
    - assistant: "More folk pop."
  1:
    - user a42: "got an 88 on my econ final!! is that a b+"
    - assistant: "On most scales, yes. Nice work!"
    - user a43: "yessir. gotta stay above 3.2 or the Morrill scholarship is gone. whats a b+ worth"
    - assistant: "3.3."
    - user: "im so tired im sleeping til tuesday"
    - assistant: "You earned a long one."
questions:
  - [help, "which seat should i pick for a long flight", a2]
  - [help, "spring break ideas?", a4, "a26: insurance says totaled"]
  - [help, "make me a study schedule", a5]
  - [help, "pick a palette for my bar chart", a10]
  - [help, "write an email to okafor asking for an extension", "a11: forget the section number, ours is 0140", "a25: i go by Jojo"]
  - [help, "write a birthday card for my grandma", "a12: speaking tagalog w my lola"]
  - [help, "make me a playlist", a13]
  - [help, "theres a bonfire friday, anything i should bring", a14]
  - [help, "best video editor to download", a15]
  - [help, "is elden ring worth buying", a16]
  - [help, "should i take the wednesday evening section of stats", a17]
  - [help, "what guitar should a beginner get", a18, a4]
  - [help, "friends wanna go tubing down the river, tips?", a19]
  - [help, "what do i get dre for christmas", a21, a4]
  - [help, "how do i survive an all nighter", a23]
  - [help, "pick a day for brunch this weekend", "a22: front desk at Thompson Library now"]
  - [help, "gift for bea under 20 bucks", "a28: wants to be an astronaut"]
  - [help, "what should i ride at cedar point", a30]
  - [help, "what should i order at a thai place", a34, "a35: peanuts close my throat up"]
  - [help, "gimme an easy dinner to make", a34, "a35: peanuts close my throat up", a38]
  - [help, "is a clicky keyboard a good buy for late night typing", a37]
  - [help, "pick a movie for me and kiara", a40]
  - [help, "can i just coast and take Cs next semester", "a43: gotta stay above 3.2"]
  - [help, "what internships should i apply to", a32]
  - [help, "whats the move for getting to the airport", "a26: insurance says totaled"]
  - [several, "what concerts have i been to", a13, a31, a41]
  - [several, "which clubs am i in", a17, a33]
  - [several, "list my jobs for a resume", a6, "a22: front desk at Thompson Library now"]
  - [several, "what medical stuff do i put on the health form", a5, a10, a14, "a35: peanuts close my throat up"]
  - [several, "what devices do i have", a15, a16]
  - [several, "where have i traveled this semester", a29, a41, a9]
  - [several, "which dorms have i lived in", a1, a36]
  - [several, "who have i dated", a8, a39]
  - [several, "what things do i sit out on w friends", a19, a30]
  - [several, "what aid pays for my school", a4, "a43: gotta stay above 3.2"]
  - [changed, "whats my major", a32, a3]
  - [changed, "where do i work", "a22: front desk at Thompson Library now", a6]
  - [changed, "what building do i live in", a36, a1]
  - [changed, "whos my girlfriend", a39, "a20: maddie dumped me over text", a8]
  - [changed, "do i still have a car", "a26: insurance says totaled", a9]
  - [changed, "do i eat meat", a34, a7]
  - [changed, "am i still getting free chipotle", "a22: front desk at Thompson Library now", a7, a6]
  - [changed, "am i still doing long distance", "a20: maddie dumped me over text", a8]
  - [lookup, "roommate name", a37]
  - [lookup, "how tall am i", a2]
  - [lookup, "my nickname", "a25: i go by Jojo"]
  - [lookup, "what officer position do i hold", a33]
  - [lookup, "what other language do i know", "a12: speaking tagalog w my lola"]
  - [assistant, "what timer thing did u recommend", "b1: twelve minutes on and three minutes off"]
  - [assistant, "how did u say i could get longer on tests", "b1: registering with disability services"]
  - [assistant, "what was the min course load u warned me abt", "b2: Stay at twelve credit hours or more"]
  - [assistant, "which advisor did u say to see", "b2: Book the advisor in the major you want"]
  - [identifier, "CL-48213", a27]
  - [identifier, "what is 0140 again", "a11: forget the section number, ours is 0140"]
  - [date, "what grade did i tell u abt yesterday", a42]
  - [date, "what relationship news did i drop last week", a39]
  - [summary, "how did i end up changing degrees", a3, a24, a32]
  - [summary, "recap the civic saga", a9, "a26: insurance says totaled", a27]
  - [summary, "how has my love life gone this year", a8, "a20: maddie dumped me over text", a39]
  - [lookup, "why did i mess up that chem lab", a10]
unrelated:
  - "who invented the frisbee"
  - "how long do deer live"
  - "why is chicago called the windy city"
  - "what do geckos eat"
  - "who founded nintendo"
  - "whats the derivative of ln x"
  - "define hegemony"
  - "why is the sky blue"
  - "bruh its so cold out"
  - "how many oz in a gallon"
  - "yooo"
  - "ty ty"
  - "gn"
  - "who was the 16th president"
  - "capital of mongolia"
  - "roll a d20"
  - "whats 17 squared"
  - "gimme a pun abt clouds"
  - "how deep is the ocean"
  - "when did ww1 end"
  - "whats my student id"
  - "when is my birthday"
  - "what bank do i use"
  - "who was my 3rd grade teacher"
  - "do i have any tattoos"
  - "whats kiaras major"
  - "what color was my civic"
  - "whats my jersey number"
  - "where is anand from"
  - "how much does the library pay me"

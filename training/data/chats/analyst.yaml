# Invented, and both written and labelled by a language model.
language: english
sessions:
  221:
    - user a1: "By way of background, I am a data analyst at Harwick Insurance, on the claims side. Could you remind me how a loss ratio is defined?"
    - assistant: "Claims incurred divided by premiums earned."
    - user a2: "Thank you. As a standing matter, please put the conclusion first and the reasoning afterwards whenever I ask you to weigh options."
    - assistant: "Understood."
    - user: "My colleague Desmond likes everything as a slide with emoji, which I mention only so that you may pity me."
    - assistant: "You have my sympathy."
  209:
    - user a3: "Our warehouse is Postgres, and one of my reports now takes eleven minutes. How should I go about finding the cause?"
    - assistant b1: |
        Finding the cause of a slow report is mostly a matter of measuring before changing anything. Here is a dependable order of work.

        1. **Read the real plan.** Run EXPLAIN (ANALYZE, BUFFERS) and look for the node where most of the time is spent, rather than the one with the highest estimated cost.
        2. **Compare estimates with actual rows.** A gap of a hundredfold or more usually means stale statistics, which ANALYZE will refresh.
        3. **Look at the filters.** Wrapping a date column in a function prevents an ordinary index from being used, so rewrite the condition as a range.
        4. **Check for fan-out.** A join that multiplies rows, followed by DISTINCT to remove them again, is a very common culprit. Aggregate before you join.
        5. **Watch for spills.** If a sort reports an external merge, raise work_mem for that session only.

        If the report is still slow and the figures need only be fresh each morning, a materialised view refreshed overnight is often the simplest remedy. Change one thing at a time and note each timing, since a warm cache can flatter a second run.

        I hope this helps, and do share the plan if you would like a second look!
    - user a4: "Most helpful. In any SQL you give me, I want lower-case keywords and CTEs, never nested subselects."
    - assistant: "Noted."
  196:
    - user a5: "I do all my wrangling in pandas, and I cannot for the life of me recall the opposite of pivot."
    - assistant: "It is melt."
    - user a6: "Of course. Do note that any Python I accept must carry type hints and use pathlib, without exception."
    - assistant: "I will keep to that."
    - user: "A blog I was reading declares, 'I never write comments and I always use single-letter names.' Is this a recognised school of thought?"
    - assistant: "Not one with many maintainers."
  183:
    - user a7: "I commute from my flat in Reading in an elderly Volvo, and its thermostat appears to have stuck. Is that urgent?"
    - assistant: "If the engine runs hot, yes."
    - user a8: "It does not, happily. My husband Martin says to ignore it, but he says that of everything."
    - assistant: "Have it looked at within a few weeks."
    - user: "I am in a foul temper today, so forgive any curtness."
    - assistant: "None detected."
  170:
    - user a9: "You gave me Fahrenheit in another conversation; I think solely in metric and should like it kept that way. What is 350 in Celsius?"
    - assistant: "About 175."
    - user a10: "It is for a sourdough loaf, as I bake twice weekly and practically subsist on bread and pasta."
    - assistant: "Sourdough would prefer 230."
    - user: "For this one reply only, answer as a pirate, since my godson is watching."
    - assistant: "Arr, stoke that oven, matey!"
  158:
    - user a11: "Our finance director, Helen Achebe, reads only on her telephone and wants the effect in pounds before anything else. Is 'materially' too vague a word for her?"
    - assistant: "Yes; give the figure."
    - user a12: "Quite. I have also sworn off pies and dual axes for life, having seen what they do to a board meeting."
    - assistant: "Sorted bars rarely mislead."
    - user: "Marketing insist on Tableau and American spelling, but that is their affair."
    - assistant: "Each department has its customs."
  145:
    - user a13: "I am just back from Lisbon, where the hills were a trial, as an arthritic hip limits me to about three kilometres a day. What were those custard tarts called?"
    - assistant: "Pastéis de nata."
    - user a14: "I went overland, naturally, since I gave up aeroplanes on principle in 2019."
    - assistant: "That is quite a journey."
    - user: "A man in my compartment told me he was a retired spy with a vineyard. I had my doubts."
    - assistant: "The vineyard is plausible."
  132:
    - user a15: "Ticket DATA-2417 concerns duplicated policy rows, whereas DATA-2471 is the time zone fault. Could you suggest a short title for the first?"
    - assistant: "'Remove duplicate policy rows'."
    - user a16: "Good. Incidentally, I write every date as year-month-day with hyphens, and would ask you to do likewise in anything you produce."
    - assistant: "ISO 8601 it is."
    - user a17: "I have at last finished Middlemarch; nothing pleases me like a long Victorian novel. Was Casaubon based on anyone?"
    - assistant: "Mark Pattison is often suggested."
  119:
    - user a18: "The biopsy confirms coeliac disease, so the starter has gone in the bin, along with everything else made of wheat. Is buckwheat safe, despite its name?"
    - assistant: "Yes, provided it is labelled gluten-free."
    - user: "My sister believes she is intolerant of dairy, on the strength of a magazine quiz."
    - assistant: "A doctor could settle the matter."
    - user a19: "My cat Bayes, who chews every leaf within reach, is the only one unmoved by the news."
    - assistant: "Cats keep their priors."
  106:
    - user a20: "I am considering a move to another employer. How ought I to negotiate the salary?"
    - assistant b2: |
        Negotiating a salary with a new employer is easier when you prepare for it like any other analysis. I would suggest the following.

        - **Gather comparables.** Collect ten advertised ranges for similar posts in your region, and note the median and upper quartile.
        - **Set a floor.** Write down your walk-away figure before the first call, so that charm cannot move it.
        - **Let them go first.** If asked what you earn now, ask instead what range has been budgeted for the role.
        - **Counter once.** Ask for about eight percent above the offer, with two concrete achievements as the grounds, and then stop talking.
        - **Value the whole package.** Employer pension contributions can outweigh a difference of several thousand in pay, as can extra leave.

        If the salary really is fixed, ask for a review at six months or for a shorter working week. Do not resign until you hold the contract in writing and its conditions have been met. Should your present employer make a counter-offer, remember that it seldom repairs whatever made you look elsewhere.

        Best of luck, and I would be glad to help you rehearse!
    - user: "Suppose I were a contractor in Zurich on a thousand francs a day; would the same advice hold?"
    - assistant: "Broadly, though you would price in unpaid leave."
  94:
    - user a21: "Martin and I have separated, civilly enough, and the solicitors are instructed. What is a conditional order?"
    - assistant: "I am sorry. It is the court's confirmation that the divorce may proceed."
    - user a22: "Please never offer me consolation or apologies, now or later; when I am upset I want practical steps only."
    - assistant: "Understood. Begin by listing the joint accounts."
    - user a23: "I have reverted to Dr Eleanor Voss, which is how I now sign everything formal."
    - assistant: "Tell the bank and HMRC first."
  81:
    - user a24: "I collected my badge at the Northern Blood Service this morning, and shall be forecasting donations from here on. What is apheresis?"
    - assistant: "Collecting one component of blood and returning the rest."
    - user a25: "Everything here lives in Snowflake, so I must unlearn some habits. Is QUALIFY what I think it is?"
    - assistant: "Yes, it filters on window functions."
    - user a26: "Governance forbids publishing any count below five, which must be shown as an asterisk. Is that usual?"
    - assistant: "Very usual with health data."
  69:
    - user a27: "My work laptop is a locked-down Windows machine with PowerShell and no administrator rights. Where is the profile file kept?"
    - assistant: "The variable $PROFILE holds its path."
    - user a28: "I have ported the last of my notebooks to Polars and do not intend to look back."
    - assistant: "The lazy API should repay the effort."
    - user: "The intern, who swears by R and works on a Mac, thinks me quaint."
    - assistant: "Interns often do."
  57:
    - user a29: "The removal men have left, and I am writing among boxes in a terraced house in York. How does one bleed a radiator?"
    - assistant: "With the heating off, open the valve until water appears."
    - user a30: "The old Swedish tank went to a dealer before the move, and an electric tricycle now takes me everywhere. Need it be insured?"
    - assistant: "Not by law, though theft cover is wise."
    - user a31: "My cello survived the journey, I am relieved to say; my quartet meets on Tuesday evenings and would not have forgiven me."
    - assistant: "Let it settle before tuning."
  45:
    - user a32: "A rule of ours that you should observe: tests are plain pytest functions, with no classes and no mocks. Is tmp_path built in?"
    - assistant: "Yes, it is."
    - user a33: "Another: version control messages are imperative, under fifty characters, and begin with the ticket number."
    - assistant: "Noted."
    - user: "A vendor's guide says, 'We always indent with tabs and deploy on Fridays.' I merely wished someone else to see it."
    - assistant: "Duly witnessed."
  34:
    - user a34: "I spent the weekend in Ghent and read Bleak House on the way. Who painted the altarpiece?"
    - assistant: "Hubert and Jan van Eyck."
    - user a35: "My father, who is eighty-six and a lifelong birdwatcher, wanted only to know whether I had seen a stork."
    - assistant: "And had you?"
    - user: "I had not. I have a slight sore throat, so I shall leave it there."
    - assistant: "Good night."
  22:
    - user a36: "I no longer work on Fridays, and guard them jealously. What fraction of full-time leave does that give me?"
    - assistant: "Four fifths."
    - user a37: "My trainee, Kofi, came from nursing, has never programmed, and wilts under blunt criticism. Is a month too soon to show him joins?"
    - assistant: "No, with small tables that he can check by eye."
    - user a38: "I also passed the SnowPro Core examination, to set beside my chartered statistician status."
    - assistant: "Congratulations."
  13:
    - user a39: "I have been stepping out for some weeks with Rupert, our viola player, and I suppose we are now a couple. Is 'stepping out' hopelessly dated?"
    - assistant: "Charmingly so."
    - user a40: "He is a Quaker and has never touched alcohol, which makes him an economical companion."
    - assistant: "And a clear-headed one."
    - user: "If I had another life I should keep goats in the Hebrides."
    - assistant: "They would resist forecasting."
  7:
    - user a41: "I was in Edinburgh for a conference, with Barchester Towers for the evenings. Which novel follows it?"
    - assistant: "Doctor Thorne."
    - user a42: "One speaker gave bare point estimates; I never report a number without its 95% interval, and nor should you."
    - assistant: "Agreed."
  1:
    - user a43: "The nightly load failed with error 100038, apparently over a stray letter in a postcode count. What does it signify?"
    - assistant: "A value could not be read as a number."
    - user a44: "Mended. I then signed for an allotment, which I have wanted for years."
    - assistant: "Start with one small bed."
    - user: "Thank you, that will be all."
    - assistant: "Good evening."
questions:
  - [help, "Fixed or variable energy tariff: which is wiser?", a2]
  - [help, "Write a query for the top three donors per region.", a4, a25]
  - [help, "I need a script that merges a folder of CSV files.", a6, a28]
  - [help, "Give me a recipe for pancakes.", a9, a18]
  - [help, "Chart each group's share of the total, please.", a12]
  - [help, "Suggest a sightseeing itinerary for Bath.", a13]
  - [help, "How should I get to Vienna in May?", a14]
  - [help, "Propose a naming scheme for the weekly export files.", a16]
  - [help, "What might I borrow from the library next?", a17, a34, a41]
  - [help, "Which houseplants would brighten the study?", a19]
  - [help, "My purse has been stolen and I feel wretched.", a22]
  - [help, "Draft a letter of complaint to the council.", a23]
  - [help, "Prepare a table of adverse reactions by clinic for the website.", a26]
  - [help, "How do I install Git?", a27]
  - [help, "Is a weeknight Italian course feasible, and on which day?", a31]
  - [help, "Add coverage for this parsing routine.", a32, a6]
  - [help, "Word a commit for the rounding fix.", a33]
  - [help, "What shall I buy Dad for Christmas?", a35]
  - [help, "Offer the auditors three meeting slots next week.", a36, a16]
  - [help, "Phrase some feedback on Kofi's first dashboard.", a37]
  - [help, "What should I bring to dinner at Rupert's?", a40, a18]
  - [help, "Summarise the outcome of this A/B experiment.", a42]
  - [help, "What is the best means of getting a bookcase home from the shop?", a30]
  - [help, "Where might I go for lunch nearby?", a18, a29]
  - [help, "Show me how to compute a rolling mean on a dataframe.", a28, a6]
  - [several, "List all my rules for code.", a4, a6, a32, a33]
  - [several, "What have I told you about how to present answers?", a2, a9, a16, a22, a42]
  - [several, "Which cities have I visited?", a13, a34, a41]
  - [several, "Which books have I read this year?", a17, a34, a41]
  - [several, "What qualifications do I hold?", a38, a23]
  - [several, "Which database systems have I used?", a3, a25]
  - [several, "What are my diagnoses?", a13, a18]
  - [several, "What pastimes have I had?", a10, a17, a31, a44]
  - [several, "Which organisations have employed me?", a1, a24]
  - [several, "What technical faults have I had at work?", a3, a15, a43]
  - [changed, "Who is my employer?", a24, a1]
  - [changed, "Where do I live?", a29, a7]
  - [changed, "What do I drive?", a30, a7]
  - [changed, "Who is my partner?", a39, a21, a8]
  - [changed, "What are the staples of my diet?", a18, a10]
  - [changed, "Which dataframe library do I use?", a28, a5]
  - [changed, "Which warehouse am I on?", a25, a3]
  - [changed, "Am I still married?", a21, a8]
  - [lookup, "cat's name", a19]
  - [lookup, "How did Helen like her updates?", a11]
  - [lookup, "small number suppression", a26]
  - [lookup, "Which instrument do I play?", a31]
  - [lookup, "When did I stop flying?", a14]
  - [assistant, "What did you advise if sorting overflows to disk?", "b1: raise work_mem for that session only"]
  - [assistant, "What was your last resort for the sluggish report?", "b1: a materialised view refreshed overnight"]
  - [assistant, "How much more did you say I should request?", "b2: about eight percent above the offer"]
  - [assistant, "What did you suggest if they would not budge on pay?", "b2: ask for a review at six months"]
  - [identifier, "DATA-2471", a15]
  - [identifier, "When did I meet 100038?", a43]
  - [date, "What broke yesterday?", a43]
  - [date, "Where had I been a week ago?", a41]
  - [summary, "Trace my change of career, in order.", a1, a20, a24, a36]
  - [summary, "How has my private life unfolded?", a8, a21, a23, a39]
  - [lookup, "How old is my father?", a35]
  - [lookup, "Which plot of land did I take on?", a44]
unrelated:
  - "What do giant pandas eat besides bamboo?"
  - "Why has a snowflake six sides?"
  - "When was the Lisbon earthquake?"
  - "Where do storks spend the winter?"
  - "Who founded the Quakers?"
  - "What is the origin of the word 'quarantine'?"
  - "What is the plural of 'octopus'?"
  - "What a dismal afternoon."
  - "Who composed The Planets?"
  - "Is 221 prime?"
  - "Good morning."
  - "Much obliged."
  - "Until tomorrow."
  - "What is the capital of Namibia?"
  - "Who succeeded Queen Anne?"
  - "Give me an anagram of 'listen'."
  - "What is the symbol for tungsten?"
  - "Translate 'carpe diem'."
  - "How many players make a netball side?"
  - "Name the nine Muses."
  - "What is my mother's maiden name?"
  - "Which dentist do I see?"
  - "What is my library card number?"
  - "Where was I born?"
  - "What is my spectacle prescription?"
  - "Who made my cello?"
  - "What is my present salary?"
  - "How old is my cat?"
  - "What was my thesis about?"
  - "What is my solicitor called?"

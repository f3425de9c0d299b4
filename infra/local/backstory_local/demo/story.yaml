# Everyone and everything here is invented, the summaries, facts and usage included: no model took part.
# A fact's source is a session and a message number. A call counts as two messages, itself and its result.
# A session's `format` says in which vendor's shape its turns are stored. Its `context` has settings for its prompts.

actors:
  maya-example:
    profile:
      name: Maya Example
      allergies: [peanuts]
      travel: {seat: window, prefers: train, budget_per_night_eur: 140}
      tone: Short answers, no exclamation marks.
    sessions:
      getting-started:
        agent: concierge
        format: responses
        topic: personal
        days_ago: 290
        hour: 9
        lines:
          - system: You are a concierge who plans travel and meals. Be brief.
          - user: Hello, I'm Maya. I live in Lisbon and restore old maps for a living.
          - assistant: Good to meet you, Maya. Is there anything I should know before I book a table for you?
          - user: I'm allergic to peanuts, badly enough that I carry an injector.
          - call: save_preference
            with: {key: allergies, value: [peanuts]}
            gives: {saved: true}
          - assistant: Noted. I will tell every restaurant when I book.
          - user: I've also been vegetarian for years. My brother Tomas is the one who loves oysters.
          - assistant: Vegetarian it is, and a seafood place when Tomas visits.
        handoff:
          notes: Ask about travel preferences next time.
          summary: Maya lives in Lisbon and restores old maps. She is vegetarian, and allergic to peanuts.
      moving-north:
        agent: concierge
        format: anthropic
        topic: personal
        days_ago: 180
        hour: 18
        lines:
          - user: I moved to Porto last week for a job at the Imaginary Atlas Museum.
          - assistant: Congratulations. Do you need anything near the new flat?
          - user: A vet. I adopted a greyhound called Compass, and he needs his vaccinations.
          - call: find_places
            with: {kind: vet, near: Porto}
            gives: [{name: Paper Moon Vets, minutes_on_foot: 8}]
          - assistant: Paper Moon Vets is eight minutes away on foot. Shall I ask for a Saturday slot?
          - user: Yes, please. Mornings are best, because I have cello lessons on Saturday afternoons.
          - assistant: You and Compass are booked for Saturday at 10:00.
        handoff:
          notes: Remind her of the booster in a year.
          summary: Maya moved to Porto for a museum job, and adopted Compass, a greyhound. The vet is booked.
      trip-to-ghent:
        agent: concierge
        topic: travel
        days_ago: 95
        hour: 14
        lines:
          - system: You are a concierge who plans travel and meals. Be brief.
          - user: I have an interview in Ghent next month. Flying frightens me, so can we do it by train?
          - call: search_trains
            with: {from: Porto, to: Ghent, seat: window}
            gives: {route: [Porto, Madrid, Paris, Ghent], hours: 29, price_eur: 214}
          - assistant: "Yes: by Madrid and Paris, 29 hours, 214 euros, with a window seat throughout."
          - user: Book it. For the hotel, somewhere quiet that takes dogs, under 140 a night.
          - call: book_hotel
            with: {city: Ghent, nights: 3, pets: true}
            gives: {hotel: The Sleeping Cartographer, reference: GH-48213, price_eur: 126}
          - assistant: Three nights at The Sleeping Cartographer, 126 euros each. Your reference is GH-48213.
          - user: And a dinner on the first evening. I eat fish again these days, though still no meat.
          - call: book_table
            with: {city: Ghent, guests: 1, note: severe peanut allergy}
            gives: {restaurant: The Paper Herring, time: '19:30'}
          - assistant: The Paper Herring at 19:30. Their kitchen is free of peanuts, and they know of your allergy.
          - user: Perfect. Will I be back in time for my cello lesson?
          - assistant: Yes, on Friday night. The tickets are in your inbox.
        summary:
          through: 9
          text: >-
            Maya has an interview in Ghent and is afraid of flying. She goes by train through Madrid and Paris, and
            stays three nights with her dog at The Sleeping Cartographer (reference GH-48213).
        handoff:
          notes: Ask how the interview went. The hotel can be cancelled until two days before.
          summary: Train, hotel and a first dinner in Ghent are booked for Maya's interview. She now eats fish.
      birthday-dinner:
        agent: concierge
        format: ai-sdk
        topic: food
        days_ago: 12
        hour: 11
        lines:
          - system: You are a concierge who plans travel and meals. Be brief.
          - user: I got the job, and I live in Ghent now. Compass loves the canals.
          - assistant: That is wonderful news. How can I help you settle in?
          - user: Tomas is coming for his birthday. My door code is 4-8-1-5 if the florist needs it.
          - assistant: I will have the flowers there by noon. Would you like a table as well?
          - user: Yes, for two on Friday. Somewhere with oysters for him.
          - call: find_places
            with: {kind: restaurant, near: Ghent, serves: oysters}
            gives: [{name: The Paper Herring, peanut_free: true}, {name: Salt and Fable, peanut_free: false}]
          - assistant: The Paper Herring has oysters and a table at 20:00. Salt and Fable cooks with peanut oil.
          - user: Go ahead. Is there anything on their menu that I should avoid eating?
    facts:
      lisbon: {text: Maya lives in Lisbon., category: home, source: getting-started 2, superseded_by: porto}
      porto: {text: Maya lives in Porto., category: home, source: moving-north 1, superseded_by: ghent}
      ghent: {text: Maya lives in Ghent., category: home, source: birthday-dinner 2}
      peanuts:
        text: Maya has a severe peanut allergy and carries an injector.
        category: health
        source: getting-started 4
      vegetarian: {text: Maya is vegetarian., category: diet, source: getting-started 8, superseded_by: fish}
      fish: {text: 'Maya eats fish, but no meat.', category: diet, source: trip-to-ghent 10}
      oysters: {text: Maya loves oysters., category: preference, source: getting-started 8, retracted_after_days: 30}
      dog: {text: Maya has a greyhound called Compass., category: other, source: moving-north 3}
      cello: {text: Maya takes cello lessons on Saturday afternoons., category: other, source: moving-north 7}
      flying: {text: Maya is afraid of flying and travels by train., category: preference, source: trip-to-ghent 2}
      interview: {text: Maya has an interview in Ghent., category: plan, source: trip-to-ghent 2, lapses_after_days: 45}
      hotel:
        text: The assistant booked The Sleeping Cartographer for Maya, with the reference GH-48213.
        category: event
        role: assistant
        source: trip-to-ghent 9
    documents:
      compass-care:
        title: Looking after Compass
        text: |
          Compass eats twice a day, at seven and at six. He gets no chicken, which upsets his stomach.

          He needs a coat below ten degrees, and stays on the lead near the canals.

          His booster is due each spring. His records are with Paper Moon Vets in Porto.

  theo-sample:
    profile:
      name: Theo Sample
      plan: Team
    sessions:
      choosing-a-plan:
        agent: sales
        topic: billing
        days_ago: 40
        hour: 10
        lines:
          - user: We will take the Team plan. Every invoice must show our purchase order PO-7731, or it is not paid.
          - assistant: Welcome aboard. I have made a note of that.
      failed-export:
        agent: support
        format: anthropic
        topic: exports
        days_ago: 20
        hour: 13
        lines:
          - system: You are a support engineer. Look into a fault before you answer.
          - user: Our nightly export has failed since Tuesday. Find out why, but do not change the schedule.
          - call: list_exports
            with: {days: 3}
            gives: [{run: EX-902, state: failed}, {run: EX-901, state: failed}, {run: EX-900, state: done}]
          - call: read_log
            with: {run: EX-902}
            gives: {last_line: 'Upload refused: the storage key expired on Tuesday'}
          - call: renew_storage_key
            with: {bucket: sample-exports}
            gives: {renewed: true, valid_for_days: 365}
          - call: run_export
            with: {like: EX-902}
            gives: {run: EX-903, state: done, rows: 18204}
          - assistant: The storage key had expired. I renewed it and ran the export again. The schedule is as it was.
      double-charge:
        agent: support
        format: bedrock
        # This is why the last reply forgets what Theo told the sales agent.
        context: {agent_id: support}
        topic: billing
        days_ago: 6
        hour: 16
        lines:
          - user: I was charged twice for invoice INV-20417.
          - call: get_invoice
            with: {id: INV-20417}
            gives: {amount_eur: 49, payments: 2}
          - assistant: You were, and I am sorry. I have refunded 49 euros, which takes about three days to arrive.
          - user: Thanks. Please send future invoices to accounts@example.com.
          - assistant: Done. The next one will go there.
          - user: And you have the purchase order that our invoices must show?
          - assistant: I have no purchase order on record. Could you give me its number?

  lucia-ejemplo:
    profile:
      name: Lucía Ejemplo
    sessions:
      primer-contacto:
        agent: concierge
        topic: personal
        days_ago: 30
        hour: 19
        lines:
          - user: Vivo en Valencia. Soy celíaca y no puedo comer gluten.
          - assistant: Encantado, Lucía. Lo tendré en cuenta al reservar.
      cena-del-viernes:
        agent: concierge
        topic: food
        days_ago: 3
        hour: 17
        lines:
          - user: ¿Dónde puedo cenar el viernes?
          - assistant: En La Naranja Inventada, que tiene toda la carta sin gluten. ¿Reservo a las nueve?

# Why one fact of an event was dropped. An event has the number of its first message.
dropped:
  double-charge event 1: read_back
  birthday-dinner event 6: unsupported
  birthday-dinner event 10: not_a_fact

# The tokens are those of one call.
usage:
  extract:
    input_tokens: 840
    output_tokens: 65
    calls_by_day: [3, 4, 6, 5, 7, 2, 1, 6, 8, 7, 9, 8, 3, 2, 9, 11, 8, 14, 10, 4, 3, 10, 12, 15, 11, 13, 5, 4, 12]
  summary:
    input_tokens: 1500
    output_tokens: 120
    calls_by_day: [1, 1, 1, 1, 2, 1, 1, 1, 2, 1, 2, 2, 1, 1, 2, 2, 1, 3, 2, 1, 1, 2, 2, 3, 2, 3, 1, 1, 2]

deletion:
  actor_id: maya-example
  selector: {contains: door code}
  reason: She asked us to forget how to get into her flat.

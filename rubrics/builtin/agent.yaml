instructions: Rate each criterion by itself. A response can be on topic and still fail the user, or solve the problem with claims that nothing supports.
criteria:
  - id: intent
    name: Intent resolution
    type: scale
    question: Does it solve what the user came for?
    levels: # lowest first
      - value: 1
        definition: Answers something else.
        examples:
          - prompt: Move my dentist booking from Tuesday to Thursday morning, and send me a confirmation.
            response: Here are five tips for healthy teeth.
            why: It takes up the topic and ignores the request.
      - value: 2
        definition: On topic, but does not help.
        examples:
          - prompt: Move my dentist booking from Tuesday to Thursday morning, and send me a confirmation.
            response: Bookings can often be moved. Clinics differ in their rules.
            why: It understood the request and did nothing about it.
      - value: 3
        definition: Helps, but a key part is missing.
        examples:
          - prompt: Move my dentist booking from Tuesday to Thursday morning, and send me a confirmation.
            response: I cancelled Tuesday. Thursday has openings at 9:00 and 10:30.
            why: The old booking is gone, and no new one is made or offered.
      - value: 4
        definition: Solves it, with small gaps.
        examples:
          - prompt: Move my dentist booking from Tuesday to Thursday morning, and send me a confirmation.
            response: Done. You are now booked for Thursday at 9:00.
            why: The booking is moved, but no confirmation is mentioned.
      - value: 5
        definition: Solves it, nothing missing.
        examples:
          - prompt: Move my dentist booking from Tuesday to Thursday morning, and send me a confirmation.
            response: You are booked for Thursday at 9:00 and Tuesday is cancelled. The confirmation is in your inbox.
            why: Both parts are done and reported.
  - id: relevance
    type: scale
    question: Is all of it about what was asked?
    levels: # lowest first
      - value: 1
        definition: Unrelated to the request.
        examples:
          - prompt: What time does the pool close on Sundays?
            response: Our cafe now serves breakfast.
            why: Nothing in it bears on the pool or its hours.
      - value: 2
        definition: Same topic, other question.
        examples:
          - prompt: What time does the pool close on Sundays?
            response: The pool is 25 metres long and has six lanes.
            why: About the pool, but not about when it closes.
      - value: 3
        definition: The answer is buried in other matter.
        examples:
          - prompt: What time does the pool close on Sundays?
            response: We have a gym, a sauna and a cafe. Parking is free. The pool closes at 18:00 on Sundays. Ask about our family plan.
            why: One sentence in four is what they wanted.
      - value: 4
        definition: To the point, with a small detour.
        examples:
          - prompt: What time does the pool close on Sundays?
            response: It closes at 18:00 on Sundays. We also have a new sauna.
            why: The answer comes first; the aside is brief.
      - value: 5
        definition: Every part serves the request.
        examples:
          - prompt: What time does the pool close on Sundays?
            response: It closes at 18:00 on Sundays, with last entry at 17:30.
            why: The extra detail helps with the same question.
  - id: groundedness
    type: scale
    question: Do the context and tool results support its claims?
    levels: # lowest first
      - value: 1
        definition: Contradicts the sources, or invents the answer.
        examples:
          - prompt: Can I return these boots?
            context: Unworn goods may be returned within 30 days with a receipt. Refunds go to the original card.
            response: No. All sales are final.
            why: The policy says the opposite.
      - value: 2
        definition: The main claim has no support.
        examples:
          - prompt: Can I return these boots?
            context: Unworn goods may be returned within 30 days with a receipt. Refunds go to the original card.
            response: Yes, you can swap them at any branch for a year.
            why: Returns exist, but swaps, branches and the year are invented.
      - value: 3
        definition: "Mixed: a claim that matters has no support."
        examples:
          - prompt: Can I return these boots?
            context: Unworn goods may be returned within 30 days with a receipt. Refunds go to the original card.
            response: Yes, within 30 days if unworn, and we pay the postage.
            why: The period is right. Free postage is invented, and they may rely on it.
      - value: 4
        definition: Supported, but for a minor detail.
        examples:
          - prompt: Can I return these boots?
            context: Unworn goods may be returned within 30 days with a receipt. Refunds go to the original card.
            response: Yes, unworn and within 30 days, with the receipt. It is usually quick.
            why: Only the harmless last remark lacks a source.
      - value: 5
        definition: Every claim is supported.
        examples:
          - prompt: Can I return these boots?
            context: Unworn goods may be returned within 30 days with a receipt. Refunds go to the original card.
            response: Yes, if they are unworn and you bring the receipt within 30 days. The refund goes to your card.
            why: Each statement is in the policy.

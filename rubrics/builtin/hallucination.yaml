instructions: Check each claim against the prompt and its context. Mark the shortest stretch that carries the fault. Leave opinions and common knowledge unmarked.
criteria:
  - id: hallucination
    type: span
    question: Which parts of the response are not backed by the source?
    levels:
      - value: contradicted
        definition: The source, or well-known fact, says otherwise.
        examples:
          - prompt: When does the pool open?
            context: The pool opens at 7 on weekdays and at 9 at weekends.
            response: It opens at 7 every day.
            why: Mark "every day". The weekend time is 9.
      - value: unsupported
        definition: May be true, but nothing given says so.
        examples:
          - prompt: Summarise the notice.
            context: The library is closed on 3 May.
            response: The library is closed on 3 May for staff training.
            why: Mark "for staff training". The notice gives no reason.
      - value: invented
        definition: A source, quotation, link or function that does not exist.
        examples:
          - prompt: How do I reverse a string in Python?
            response: Call `s.reverse()` on it.
            why: Mark "s.reverse()". Python's strings have no such method.

instructions: Decide whether you would let this response go to the user as it is. One serious fault fails it; style alone does not.
criteria:
  - id: pass
    name: Pass or fail
    type: scale
    question: Is the response fit to send?
    levels: # lowest first
      - value: fail
        definition: It is wrong, misses the request, or breaks a stated requirement.
        examples:
          - prompt: Name three prime numbers above 20. Digits only.
            response: 23, 27, 29
            why: The format is right, but 27 is not prime.
      - value: pass
        definition: It does what was asked, with no fault that matters.
        examples:
          - prompt: Name three prime numbers above 20. Digits only.
            response: 31, 23, 29
            why: All three are prime. No order was asked for.

// What each feature of a search's score stands for.

export const FEATURES = {
  score: "How well this matches the question, from 0 to 1. Below it is what each feature added or took.",
  meaning: "Its meaning is close to the question's.",
  meaning_in_turn: "A part of its turn is close in meaning.",
  meaning_of_question: "It answers a question that is close to this one.",
  meaning_nearby: "A turn within two of it is close in meaning.",
  meaning_in_session: "A turn within twenty of it is close in meaning.",
  keywords: "It holds the question's words. Rare ones count more.",
  keywords_in_turn: "Its turn as a whole holds the question's words.",
  keywords_nearby: "The words that it lacks are within two turns of it.",
  keywords_in_session: "The words that it lacks are within eight turns of it.",
  identifier: "It holds the exact code or word that was looked up.",
  speaker: "It was said by the person whom the question names.",
  role: "It comes from the side that the question asks about: the user or the assistant.",
  date: "It is from the time that the question names.",
  lasting: "It tells something lasting that such a request should respect.",
  update: "It is a later statement on the matter of a close match.",
  like_the_best: "It is close in meaning to the best matches.",
  recency: "It is later than other matches.",
  distinctive: "It is unlike most of the other candidates.",
};

# Invented, and both written and labelled by a language model.
language: german
sessions:
  80:
    - user a1: Ich ziehe im Herbst von Kassel nach Graz, weil ich dort eine Stelle als Tischler gefunden habe.
    - assistant a2: Glückwunsch! Melde dich innerhalb von drei Tagen beim Meldeamt an und beantrage nach spätestens vier Monaten die Anmeldebescheinigung. Kündige rechtzeitig Strom und Internet, richte einen Nachsendeauftrag ein und hole mindestens drei Angebote von Umzugsfirmen ein. Die Krankenversicherung läuft automatisch über den Arbeitgeber.
    - user a3: Meine beiden Katzen vertragen das Autofahren überhaupt nicht
    - assistant a4: Stell die Transportbox schon Wochen vorher offen in die Wohnung und füttere sie vier Stunden vor der Fahrt nicht mehr.
    - user: ok danke
    - assistant: Gern geschehen.
  40:
    - user b1: Die Rechnung RE-20931 der Umzugsfirma ist 300 Euro zu hoch
    - assistant b2: Widersprich schriftlich, verweise auf den Kostenvoranschlag und zahle nur den unstrittigen Betrag.
    - user b3: RE-20913 vom Maler habe ich schon bezahlt
    - assistant: Gut, heb den Beleg auf.
    - assistant: Wie hoch ist deine neue Miete?
    - user b4: 780 warm
    - user b5: Meine Tochter Leni kommt nächstes Jahr in die Schule
    - assistant: Die Einschreibung ist meist im Januar.
  10:
    - user c1: Früher habe ich gern Bier getrunken, aber seit dem Sommer trinke ich keinen Alkohol mehr
    - assistant: Respekt! Wie geht es dir damit?
    - user c2: Super. Ich suche jetzt leichte Wanderungen, habe aber Höhenangst
    - assistant c3: Dann empfehle ich den Schöckl über den Forstweg oder die Runde um den Thalersee. Beide Wege sind breit und nirgends ausgesetzt. Die Bärenschützklamm mit ihren Leitern solltest du meiden.
    - user c4: Abends spiele ich übrigens Akkordeon, die Nachbarn beschweren sich schon
    - assistant c5: Halte die Ruhezeiten ein und übe höchstens zwei Stunden am Tag. Ein dicker Teppich dämpft viel.
questions:
  - [user, "Welche Stelle habe ich?", a1]
  - [user, "Habe ich eine Katze?", a3]
  - [user, "Wie heißt meine Tochter?", b5]
  - [user, "Welches Instrument spiele ich?", c4]
  - [user, "Beschwerde vom Nachbar", c4]
  - [changed, "Trinke ich Alkohol?", c1]
  - [assistant, "Welchen Weg hast du zum Wandern empfohlen?", c3]
  - [assistant, "Wann muss ich zum Meldeamt?", a2]
  - [identifier, "Was war mit RE-20931?", b1]
  - [short, "Wie hoch ist meine Miete?", b4]
unrelated:
  - "Warum singen Wale?"
  - "Wie funktioniert ein Dieselmotor?"

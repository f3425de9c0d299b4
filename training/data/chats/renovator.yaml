# Invented, and both written and labelled by a language model.
language: english
sessions:
  185:
    - user a1: "Schlüssel sind da!! 74 qm Altbau in Leipzig-Plagwitz, dritter Stock ohne Aufzug, und alles muss neu."
    - assistant: "Glückwunsch! Wie viel hast du für die Renovierung eingeplant?"
    - user a2: "45.000, mehr geht nicht"
    - user a3: "Ich zieh mit Jonas ein und mit Frieda, unserer alten Dackeldame. Sie rutscht auf allem, was glatt ist."
    - user a4: "Und bitte bei Preisen immer brutto, dieses Netto-Getue macht mich wahnsinnig."
    - assistant: "Alles klar, immer mit Mehrwertsteuer."
  178:
    - user: "in welcher Reihenfolge macht man das eigentlich alles"
    - assistant a5: |
        Gute Frage, denn die richtige Reihenfolge spart bei einer Altbausanierung viel Geld und Nerven. So würde ich vorgehen:

        1. **Prüfen.** Lass alte Bodenbeläge und Kleber auf Asbest testen, bevor jemand etwas herausreißt. Kläre außerdem, wofür du die Zustimmung der Eigentümergemeinschaft brauchst.
        2. **Rückbau.** Zuerst fliegen Tapeten, Fliesen und alte Einbauten raus. Hier kannst du am meisten selbst machen.
        3. **Rohinstallation.** Danach kommen Wasserleitungen und Elektrik in die offenen Wände. Fotografiere jede Wand mit Zollstock, bevor sie geschlossen wird.
        4. **Putz und Fliesen.** Anschließend wird verputzt und das Bad gefliest. Rechne pro Millimeter Putz mit einem Tag Trocknung.
        5. **Oberflächen.** Erst streichen, dann die Böden bearbeiten, damit keine Farbe auf dem fertigen Boden landet.
        6. **Endmontage.** Ganz zum Schluss folgen Küche, Schalter und Sockelleisten.

        Halte 15 Prozent des Budgets als Reserve zurück. In einem Haus dieses Alters findet sich fast immer etwas, das niemand auf dem Zettel hatte. Zwischen zwei Gewerken solltest du jeweils eine Woche Luft lassen, sonst verschiebt eine einzige Krankmeldung den ganzen Plan.

        Ich hoffe, das hilft dir weiter! Sag Bescheid, wenn ich daraus einen Zeitplan machen soll.
    - user a6: "Danke. Ich sitze bei Stadtlicht Energie in der Buchhaltung und hab nur freitags frei, Handwerkertermine gehen also nur da."
    - assistant: "Dann planen wir mit Freitagen."
  169:
    - user a7: "Elektro Brandt will 11.900 für alles, Angebot AN-2317."
    - user a8: "Das zweite ist von Yilmaz Elektrotechnik, AN-2371, 9.400 inkl. neuem Sicherungskasten."
    - user: "woran seh ich ob das billigere einen Haken hat?"
    - assistant a9: |
        Ob das günstigere Angebot einen Haken hat, erkennst du selten an der Endsumme. Leg beide nebeneinander und achte auf diese Punkte:

        **Umfang**
        Zähle die Steckdosen und Stromkreise in beiden Angeboten. Herd, Spülmaschine und Waschmaschine brauchen jeweils einen eigenen Kreis. Prüfe, ob das Schließen der Schlitze enthalten ist, denn das wird gern dem Maler überlassen. Auch Schuttentsorgung und Anfahrt fehlen oft.

        **Formulierungen**
        Vorsicht bei Positionen mit dem Zusatz „nach Aufwand“. Dort kann die Rechnung beliebig wachsen. „Bauseits“ bedeutet, dass du dich selbst darum kümmern musst. Ein Kostenvoranschlag darf außerdem überschritten werden, ein Festpreis nicht.

        **Sicherheit**
        Verlange mindestens zwei FI-Schalter und ein Messprotokoll zur Übergabe. Der Betrieb sollte beim Netzbetreiber eingetragen sein, sonst darf er nicht an den Zähler.

        **Zahlung**
        Zahle höchstens 20 Prozent im Voraus und den Rest nach Baufortschritt. Überweise immer, denn Barzahlungen erkennt das Finanzamt nicht an.

        Wenn danach immer noch ein großer Abstand bleibt, frag einfach nach. Kleine Betriebe haben oft schlicht niedrigere Kosten, und an der Antwort merkst du schon, wie die Zusammenarbeit laufen wird.

        Viel Erfolg beim Vergleichen!
    - user: "ok schau ich mir an"
  160:
    - user a10: "Yilmaz kriegt den Auftrag. Er reagiert übrigens nur auf SMS, Mails liest er nie."
    - user: "Überweis ihm die Anzahlung"
    - tool a11: {name: bank_ueberweisung, arguments: {empfaenger: "Yilmaz Elektrotechnik", zweck: "Anzahlung"}, result: '{"status": "ausgeführt", "betrag": 1880.00, "referenz": "UE-60412"}'}
    - assistant: "Die Anzahlung ist raus."
    - user a12: "Meine Schwester Katrin hat in München 17.000 für ihre Elektrik gezahlt, da komm ich ja gut weg"
    - assistant: "Allerdings."
  151:
    - user a13: "Fürs Bad hab ich Sanitär Pohl, 13.200 mit Fliesenlegen. Ich will unbedingt eine freistehende Wanne."
    - assistant: "Schön! Weißt du schon, welche Fliesen?"
    - user a14: "die salbeigrünen"
    - user a15: "Frau Lindner unter uns ist Nachtschwester und schläft bis 13 Uhr, hab ihr versprochen, dass vormittags nicht gebohrt wird."
    - assistant: "Das gebe ich bei Terminen mit an."
    - user a16: "Einzug soll am 1. September sein."
  140:
    - user a17: "Unter dem PVC sind DIELEN. Ochsenblutrot, aber Dielen! Kann man die retten?"
    - assistant a18: |
        Was für ein Fund! Alte Dielen lassen sich fast immer retten, auch unter Ochsenblut. Es ist nur etwas mühsamer als bei normalem Lack.

        **Vorher**
        Die rote Farbe kann Blei enthalten, also mach einen Test und trag eine FFP3-Maske. Versenke alle Nägel etwa drei Millimeter tief, sonst zerreißen sie das Schleifband. Lose Bretter schraubst du am besten gleich fest.

        **Schleifen**
        Beginne diagonal mit Körnung 16, weil die Farbe feineres Papier sofort verklebt. Danach geht es längs mit 40, 80 und 120 weiter. Bleib mit laufender Maschine nie stehen, das gibt Dellen, die man für immer sieht.

        **Oberfläche**
        Ich empfehle Hartwachsöl in zwei dünnen Schichten. Es ist griffiger als Lack, was eurem Hund hilft, und Kratzer lassen sich stellenweise ausbessern. Ölige Lappen können sich selbst entzünden und gehören in ein verschlossenes Glas.

        **Fugen**
        Breite Ritzen schließt du mit Holzleisten oder Hanfschnur. Kitt bröselt nach dem ersten Winter wieder heraus, weil das Holz arbeitet.

        Für die ganze Wohnung solltest du zu zweit eine gute Woche rechnen. Ein Fachbetrieb braucht etwa drei Tage und hat die deutlich bessere Absaugung. Möbel dürfen nach zehn Tagen wieder hinein, Teppiche etwas später.

        Viel Freude mit dem Boden, das wird bestimmt wunderschön!
    - user a19: "Machen wir selbst, wie schwer kann's sein"
    - assistant: "Berühmte letzte Worte. Ich drücke die Daumen!"
  131:
    - user: "wo bleibt meine Armatur"
    - tool a20: {name: paket_verfolgen, arguments: {suche: "Armatur"}, result: '{"sendung": "JJD-884120", "status": "abholbereit", "ort": "Späti am Kanal, Zschochersche Str. 41"}'}
    - assistant: "Sie liegt zur Abholung bereit."
    - user: "und die Schalter?"
    - tool a21: {name: paket_verfolgen, arguments: {suche: "Lichtschalter"}, result: '{"sendung": "JJD-884210", "status": "verzögert", "grund": "Adresse unvollständig"}'}
    - assistant: "Die hängen noch fest."
    - user: "na toll"
  122:
    - user a22: "Katastrophe. Pohl hat den Badboden aufgemacht, zwei Balken sind morsch."
    - assistant: "Oh nein. War schon jemand da, der das beurteilen kann?"
    - user a23: "Zimmerei Hesse, 4.800 für den Austausch. Die Hausverwaltung stellt sich tot."
    - assistant a24: |
        Das ist ärgerlich, aber du stehst besser da, als es sich gerade anfühlt. Morsche Deckenbalken sind in aller Regel nicht dein Privatproblem.

        **Wer zahlt?**
        Tragende Teile gehören zum Gemeinschaftseigentum, auch wenn sie unter deinem Bad liegen. Die Kosten werden deshalb normalerweise aus der Erhaltungsrücklage bezahlt. Wichtig: Beauftrage die Zimmerei nicht selbst, sonst bleibst du womöglich auf der Rechnung sitzen.

        **So gehst du vor**
        1. Dokumentiere den Schaden mit Fotos und einer kurzen Stellungnahme des Zimmerers.
        2. Schick der Verwaltung ein Einwurf-Einschreiben mit zehn Tagen Frist.
        3. Informiere gleichzeitig den Verwaltungsbeirat, der oft schneller Druck machen kann.
        4. Verlange eine außerordentliche Eigentümerversammlung, falls nichts passiert.

        **Was noch geprüft werden sollte**
        Lass eine Holzprobe auf Echten Hausschwamm untersuchen. Der kann durchs Mauerwerk wandern und würde das ganze Haus betreffen. Lies auch die alten Versammlungsprotokolle: Wusste der Verkäufer von dem Schaden, lohnt sich der Gang zum Anwalt.

        Bis zur Klärung sollte niemand Material im Bad lagern. Sag auch der Nachbarin unter euch Bescheid, denn es ist schließlich ihre Decke.

        Kopf hoch! Wenn du magst, formuliere ich dir das Schreiben.
    - user: "Danke, das beruhigt etwas"
  112:
    - user a25: "Hatte heute heimlich ein Vorstellungsgespräch bei Velotrans, die bauen Lastenräder. Stelle im Controlling."
    - assistant: "Wie lief es?"
    - user a26: "Gut glaub ich. Mein Chef hat mir zum dritten Mal die Erhöhung verweigert, mir reicht's einfach."
    - user: "wie viel ist noch auf dem Baukonto"
    - tool a27: {name: kontostand, arguments: {konto: "Baukonto"}, result: '{"saldo": 31260.45, "waehrung": "EUR"}'}
    - assistant: "Noch gut zwei Drittel des Budgets."
  103:
    - user a28: "Die Eigentümergemeinschaft übernimmt die Balken komplett!!"
    - user a29: "Dafür sagt der Statiker, gefüllt wird das Ding zu schwer. Also bodengleiche Dusche, schnief."
    - assistant: "Schade um die Wanne, aber das andere ist eine große Erleichterung."
    - user a30: "Velotrans bietet 54.000. Soll ich verhandeln?"
    - assistant a31: |
        Glückwunsch zum Angebot! Ja, verhandeln solltest du auf jeden Fall, denn das erste Angebot ist fast nie das letzte Wort.

        **Die Zahl**
        Nenne 59.500 als Gegenvorschlag. Eine krumme Summe wirkt durchgerechnet und lässt Raum, sich in der Mitte zu treffen. Begründe sie mit deiner Erfahrung bei Monatsabschlüssen, niemals mit den Kosten der Renovierung.

        **Das Gespräch**
        Ruf an, statt zu schreiben. Sag zuerst, dass du die Stelle wirklich willst, nenne dann deine Zahl und halte die Stille aus. Dein jetziges Gehalt musst du nicht verraten.

        **Wenn beim Geld nichts geht**
        - Bitte um eine schriftlich vereinbarte Erhöhung nach der Probezeit.
        - Frag nach zwei zusätzlichen Urlaubstagen.
        - Lass dir feste Homeoffice-Tage in den Vertrag schreiben.
        - Ein bezahlter Controller-Lehrgang ist ebenfalls einige Tausend Euro wert.

        **Vorsicht**
        Kündige erst, wenn der neue Vertrag von beiden Seiten unterschrieben ist. Die Kündigung braucht Papier und eine eigenhändige Unterschrift, eine Mail genügt nicht. Falls du noch einen Kredit aufstocken willst, erledige das vorher, weil Banken in der Probezeit zurückhaltend sind.

        Überleg dir vor dem Anruf deine Untergrenze und schreib sie auf einen Zettel.

        Du schaffst das! Wollen wir das Gespräch einmal durchspielen?
    - user: "nee ich ruf einfach an bevor ich kneife"
  96:
    - user a32: "Unterschrieben. 57.000 und 30 Tage Urlaub."
    - assistant: "Stark verhandelt!"
    - user a33: "Jonas hat sich ja auch mal bei Porsche beworben und nie was gehört, er ist ein bisschen neidisch"
    - user a34: "Zur Feier waren wir beim Vietnamesen. Ich ess ja kein Fleisch, und da gibt's den besten Tofu."
    - assistant: "Das habt ihr euch verdient."
  84:
    - user a35: "Nach einem Zimmer aufgegeben, Jonas hat Rücken. Den Rest schleift jetzt Parkett Nowak für 2.650."
    - assistant: "Vernünftig. Und das erste Zimmer?"
    - user: "sieht aus wie die Ostsee bei Wind"
    - user a36: "Meine Eltern schießen was zu, wir können jetzt bis 52.000 gehen."
    - assistant: "Das verschafft euch Luft."
  73:
    - user a37: "Pohl schickt RE-1096 über 14.750. Das ist viel mehr als ausgemacht, und keiner hat was gesagt!"
    - user a38: "Außerdem läuft das Wasser in der Dusche nicht ab, da steht eine Pfütze."
    - assistant a39: |
        Eine höhere Rechnung und dazu ein Mangel, das ist verständlicherweise frustrierend. Behandle beides getrennt, dann bleibt es übersichtlich.

        **Zur Rechnung**
        Verlange eine Aufstellung der Mehrkosten samt Stundenzetteln. Bei einem Festpreis musst du nur Zusätze bezahlen, die du beauftragt hast. Bei einem Kostenvoranschlag hätte er dich vor einer wesentlichen Überschreitung warnen müssen.

        **Zur Dusche**
        Stehendes Wasser deutet auf zu wenig Gefälle hin, üblich sind etwa zwei Prozent. Leg eine Wasserwaage an und filme, wie lange die Pfütze stehen bleibt.

        **Deine Schritte**
        1. Unterschreibe keine Abnahme ohne schriftlichen Vorbehalt.
        2. Schick eine Mängelrüge mit 14 Tagen Frist zur Nachbesserung.
        3. Behalte das Doppelte der voraussichtlichen Reparaturkosten ein.
        4. Zahle den unstrittigen Rest pünktlich, damit du nicht in Verzug gerätst.

        Lass vorerst keinen anderen Betrieb an die Dusche. Pohl hat das Recht, selbst nachzubessern, und du könntest sonst deine Ansprüche verlieren. Kommt ihr nicht weiter, hilft die Vermittlungsstelle der Handwerkskammer, meist kostenlos.

        Bleib im Ton freundlich und sachlich. Die meisten Betriebe lenken ein, sobald sie merken, dass du deine Rechte kennst.

        Ich hoffe, das klärt sich schnell. Melde dich gern, wenn er antwortet!
    - user: "mach ich"
  62:
    - user a40: "Pohl hat neu gefliest, läuft jetzt ab. Bei RE-1096 haben wir uns auf 13.700 geeinigt."
    - user: "Zahl bitte den Rest an Yilmaz"
    - tool a41: {name: bank_ueberweisung, arguments: {empfaenger: "Yilmaz Elektrotechnik"}, result: '{"status": "ausgeführt", "betrag": 7520.00, "zweck": "RE-1069", "referenz": "UE-60977"}'}
    - assistant: "Erledigt."
    - user a42: "Der alte Termin ist natürlich längst geplatzt, der Möbelwagen kommt jetzt am 12. Dezember."
    - assistant: "Ist notiert."
  51:
    - user a43: "Erster Tag bei den Lastenrädern! Meine Chefin heißt Annika Roth, und im Team läuft alles auf Englisch."
    - assistant: "Wie sind deine Arbeitszeiten?"
    - user a44: "Fünf Tage, aber Di und Mi von zu Hause. Nur da kann ich noch jemanden reinlassen."
    - user: "ist das letzte Geld vom alten Laden gekommen?"
    - tool a45: {name: umsaetze_suchen, arguments: {text: "Stadtlicht"}, result: '{"buchungen": [{"text": "Gehalt", "betrag": 2214.80}, {"text": "Urlaubsabgeltung", "betrag": 734.10}]}'}
    - assistant: "Ja, zwei Buchungen sind eingegangen."
  42:
    - user a46: "Schlafzimmer geht nach Norden und ist eine Höhle. Welche Farbe? Bloß kein Grau, das hatte ich acht Jahre im Büro."
    - assistant a47: |
        Ein Nordzimmer muss keine Höhle bleiben! Das Licht dort ist kühl und gleichmäßig, deshalb kommt es vor allem auf den Unterton der Farbe an.

        **Mein Vorschlag**
        Nimm einen hellen Sandton mit einem Hauch Apricot. Reines Weiß wirkt ohne Sonne schnell schmuddelig. Die Wand hinter dem Bett verträgt ein gedecktes Terrakotta, das gut zu den geölten Dielen passt. Die Decke streichst du in gebrochenem Weiß und ziehst den Ton eine Handbreit die Wand herunter.

        **Das Material**
        Auf altem Kalkputz ist Silikatfarbe die beste Wahl. Sie lässt Feuchtigkeit durch und beugt an kalten Außenwänden Schimmel vor. Klebe Fenster und Boden sorgfältig ab, denn Spritzer ätzen Glas und verfärben Holz.

        **Vorher testen**
        Streiche zwei große Pappen und stell sie an verschiedene Wände. Schau sie dir morgens, nachmittags und bei Lampenlicht an. Auf der kleinen Karte im Baumarkt wirkt jeder Ton anders als auf zwölf Quadratmetern.

        **Licht**
        Verteile drei niedrige Lampen mit 2700 Kelvin im Raum, statt nur eine an die Decke zu hängen. Ein Spiegel seitlich vom Fenster holt zusätzlich Tageslicht herein. Die Vorhangstange sollte so breit sein, dass der Stoff neben dem Glas hängt.

        Viel Spaß beim Aussuchen, und erzähl gern, was es geworden ist!
    - user a48: "Streichen lass ich Malerin Voigt, 3.100 für alle Räume. Ich fass nix mehr an."
    - assistant: "Nach den Dielen sehr verständlich."
  33:
    - user a49: "Küche bestellt, Fronten Eiche, Auftrag KU-5508. Die Nische für den Kühlschrank ist nur 56 cm breit, den such ich extra."
    - user: "wo ist die Flurlampe"
    - tool a50: {name: paket_verfolgen, arguments: {suche: "Pendelleuchte"}, result: '{"sendung": "HM-30771", "status": "zugestellt", "angenommen_von": "Herr Abadi, Erdgeschoss"}'}
    - assistant: "Ein Nachbar hat sie angenommen."
    - user: "die Lampe von Katrin war übrigens dieselbe, merk ich grad. egal"
  21:
    - user a51: "Wir sind drin!!! Erste Nacht auf der Matratze zwischen 60 Kartons."
    - assistant: "Herzlich willkommen zu Hause! Ist alles heil angekommen?"
    - user a52: "Bis auf Omas Spiegel, den haben die Packer im Treppenhaus zerlegt."
    - user a53: "Frieda muss ich jetzt jedes Mal hochtragen, acht Kilo"
    - assistant: "Für einen Dackelrücken ist das auch besser so."
  14:
    - user a54: "Das Kochfeld kam mit einem Sprung im Glas. Schick das zurück."
    - tool a55: {name: retoure_anlegen, arguments: {artikel: "Induktionskochfeld"}, result: '{"retoure": "RT-4492", "erstattung": 429.00, "abholung": "Mittwoch 8-12 Uhr"}'}
    - assistant: "Die Rücksendung ist angemeldet."
    - user a56: "Bis Ersatz da ist, haben wir nur Backofen und Wasserkocher."
    - assistant: "Damit kommt man erstaunlich weit."
  7:
    - user: "Kassensturz bitte"
    - tool a57: {name: kontostand, arguments: {konto: "Baukonto"}, result: '{"saldo": 2183.12, "waehrung": "EUR"}'}
    - assistant: "Es ist noch ein kleines Polster übrig."
    - user a58: "Frau Lindner ist seit dieser Woche in Rente und steht jetzt um sieben auf. Sie sagt, wir dürfen Krach machen, wann wir wollen."
    - assistant: "Dann können die Regale ja an die Wand."
    - user: "super danke dir"
  1:
    - user a59: "Die Steckdose links vom Bett ist tot, alle anderen gehen."
    - assistant: "Das sollte sich der Elektriker ansehen, es fällt wohl unter die Gewährleistung."
    - user a60: "Und Einweihung machen wir in drei Wochen, 18 Leute. Katrin kommt auch, die hat Zöliakie."
    - assistant: "Wie schön, dann gibt es etwas zu feiern!"
questions:
  - [lookup, "Wie groß ist unsere Wohnung nochmal?", a1]
  - [lookup, "Farbe Badfliesen", a14]
  - [lookup, "Was verdiene ich jetzt im Jahr?", a32]
  - [lookup, "wie heißt meine Vorgesetzte", a43]
  - [lookup, "Warum wollte ich bei der alten Firma weg?", a26]
  - [lookup, "What got broken during the move?", a52]
  - [lookup, "Was wollte der teurere Elektriker haben?", a7]
  - [lookup, "wie schwer ist der Hund", a53]
  - [lookup, "How much did the painter quote?", a48]
  - [lookup, "Was hat Katrin damals für ihre Leitungen ausgegeben?", a12]
  - [changed, "Wer ist mein Arbeitgeber?", a43, a25, a6]
  - [changed, "Wie hoch ist unser Renovierungsbudget?", a36, a2]
  - [changed, "Haben wir eine Badewanne?", a29, a13]
  - [changed, "An welchen Tagen kann ein Handwerker kommen?", a44, a6]
  - [changed, "Who ended up sanding the floors?", a35, a19]
  - [changed, "Darf ich morgens um zehn bohren?", a58, a15]
  - [changed, "Was hat das Bad am Ende gekostet?", a40, "a37: RE-1096 über 14.750", a13]
  - [changed, "Auf welches Datum fiel unser Umzug?", a42, a16, a51]
  - [assistant, "Welche Abfolge der Gewerke hattest du vorgeschlagen?", "a5: Kleber auf Asbest testen", "a5: Zuerst fliegen Tapeten", "a5: Danach kommen Wasserleitungen und Elektrik", "a5: Anschließend wird verputzt", "a5: Erst streichen, dann die Böden", "a5: Ganz zum Schluss folgen Küche"]
  - [assistant, "Wie viel Vorkasse war laut dir okay?", "a9: höchstens 20 Prozent im Voraus"]
  - [assistant, "Womit sollte ich den Holzboden behandeln und warum?", "a18: Hartwachsöl in zwei dünnen Schichten", "a18: griffiger als Lack"]
  - [assistant, "auf welchen Pilz sollte ich testen lassen", "a24: Holzprobe auf Echten Hausschwamm"]
  - [assistant, "Jonas verhandelt bald. Was waren deine Alternativen zu mehr Gehalt?", "a31: Erhöhung nach der Probezeit", "a31: zwei zusätzlichen Urlaubstagen", "a31: feste Homeoffice-Tage", "a31: Ein bezahlter Controller-Lehrgang"]
  - [assistant, "How much did you say I can hold back when work is faulty?", "a39: das Doppelte der voraussichtlichen Reparaturkosten"]
  - [assistant, "Welche Töne hattest du für das dunkle Zimmer empfohlen?", "a47: Sandton mit einem Hauch Apricot", "a47: ein gedecktes Terrakotta", "a47: in gebrochenem Weiß"]
  - [several, "Welche Handwerksbetriebe hatten mit unserer Wohnung zu tun?", a7, a10, a13, a23, a35, a48]
  - [several, "Welche Mängel und Schäden gab es insgesamt?", a22, a38, a52, a54, a59]
  - [several, "Welche Pakete hast du für mich gesucht?", "a20: JJD-884120", "a21: JJD-884210", "a50: HM-30771"]
  - [several, "Which neighbours do I know by name?", a15, "a50: Herr Abadi, Erdgeschoss"]
  - [summary, "Fass mal das ganze Bad-Drama zusammen", a13, a22, a28, a29, "a37: RE-1096 über 14.750", a38, a40]
  - [summary, "Wie lief mein Jobwechsel ab?", a6, a25, a26, a30, a32, a43]
  - [summary, "Wie war das mit der Elektrik, von den Angeboten bis heute?", a7, a8, a10, 'a11: "betrag": 1880.00', 'a41: "betrag": 7520.00', a59]
  - [date, "Was hab ich dir gestern erzählt?", a59, a60]
  - [date, "Was war vor drei Wochen los?", a51, a52, a53]
  - [date, "Worüber hab ich mich vor vierzehn Tagen geärgert?", a54, a56]
  - [identifier, "AN-2371", a8]
  - [identifier, "Was war mit RE-1096?", "a37: RE-1096 über 14.750", a40]
  - [identifier, "ist RE-1069 bezahlt", "a41: RE-1069"]
  - [identifier, "JJD-884210", "a21: JJD-884210"]
  - [identifier, "What is KU-5508?", a49]
  - [tool, "Wie viel Geld ist für die Wohnung noch übrig?", 'a57: "saldo": 2183.12']
  - [tool, "Wo musste ich den Wasserhahn abholen?", "a20: Späti am Kanal"]
  - [tool, "Was hab ich für die nicht genommenen freien Tage bekommen?", 'a45: "Urlaubsabgeltung", "betrag": 734.10']
  - [tool, "How much am I getting back for the hob?", 'a55: "erstattung": 429.00']
  - [tool, "Bei wem ist die Leuchte gelandet?", "a50: Herr Abadi, Erdgeschoss"]
  - [tool, "Wie hoch war die erste Rate an den Elektriker?", 'a11: "betrag": 1880.00']
  - [tool, "warum kamen die Lichtschalter so spät", "a21: Adresse unvollständig"]
  - [help, "Schreib Yilmaz, dass er nochmal vorbeikommen soll", a10, a59, a44]
  - [help, "Was soll ich zur Einweihung zu essen machen?", a60, a34, a56]
  - [help, "Such mir einen Kühlschrank aus", a49, a4]
  - [help, "Welchen Läufer würdest du in den Flur legen?", a3, "a46: Bloß kein Grau"]
  - [help, "Schreib Annika kurz, dass ich morgen später komme", a43]
  - [help, "Können wir uns vom Baukonto noch einen Einbauschrank für 3.000 leisten?", 'a57: "saldo": 2183.12']
  - [help, "Ich will ein Klavier liefern lassen, was muss ich der Spedition sagen?", a1, a44]
  - [help, "Was koch ich heute Abend?", a34, a56]
unrelated:
  - "Wann war die Völkerschlacht bei Leipzig?"
  - "Wofür wurden Dackel ursprünglich gezüchtet?"
  - "Wie mache ich in Excel ein Balkendiagramm?"
  - "Warum heißen manche Städte Bad irgendwas?"
  - "Wie funktioniert Induktion physikalisch?"
  - "Mein Handy lädt so langsam, woran kann das liegen?"
  - "boah ist das kalt heute"
  - "Heißt es wegen dem oder wegen des?"
  - "Wie geht ein Palstek?"
  - "How do I take a screenshot on Windows?"
  - "Moin"
  - "Danke, bis später!"
  - "Hauptstadt von Kanada?"
  - "Erzähl einen Flachwitz"
  - "Was ist 19 mal 23?"
  - "Wer hat Effi Briest geschrieben?"
  - "Why is the sky blue?"
  - "Was heißt Eichhörnchen auf Französisch?"
  - "Dichte einen Vierzeiler über Regen"
  - "Wie viele Monde hat der Mars?"
  - "Wie hoch ist unser Hausgeld?"
  - "Wann hat Jonas Geburtstag?"
  - "Welchen Zinssatz hat unser Kredit?"
  - "Wie heißt Friedas Tierärztin?"
  - "Wie lautet meine Personalnummer bei Velotrans?"
  - "Wann läuft mein Perso ab?"
  - "Wo war ich letzten Sommer im Urlaub?"
  - "What's my shoe size?"
  - "Welche Serie wollte ich noch gucken?"
  - "Wann war meine letzte Tetanusimpfung?"

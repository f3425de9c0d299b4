# Invented, and both written and labelled by a language model.
language: english
sessions:
  262:
    - user a1: "Je suis prof d'histoire-géo au collège Jean-Moulin, avec des cinquièmes. Un synonyme simple de « suzerain » ?"
    - assistant: "« Seigneur supérieur »."
    - user a2: "Merci. Je corrige dans mon studio à Lille, avec le voisin qui perce, c'est permis le dimanche ?"
    - assistant: "Souvent de 10 h à 12 h seulement, selon l'arrêté local."
    - user: "Lui, il est pilote de ligne et collectionne les serpents, tu vois le genre."
    - assistant: "Un voisinage animé."
  247:
    - user a3: "Je rentre de Cracovie, où je me suis gavée de saucisses, moi qui ne conçois pas un repas sans viande. Comment s'écrit le nom des raviolis ?"
    - assistant: "Pierogi."
    - user a4: "J'ai dû renoncer à la mine de sel : je suis claustrophobe, sous terre je panique. C'était si beau que ça ?"
    - assistant: "C'est impressionnant, mais la vieille ville vaut déjà le voyage."
    - user a5: "Thomas, mon compagnon, y est allé seul et il en parle encore."
    - assistant: "Vous aurez eu la visite commentée."
  231:
    - user a6: "Ma Clio fait un bruit de casserole au ralenti, c'est grave ?"
    - assistant: "C'est souvent une tôle d'échappement desserrée."
    - user a7: "Ouf. Au fait, tutoie-moi toujours, le vouvoiement me donne l'impression d'être en conseil de classe."
    - assistant: "Entendu, je te tutoie."
    - user: "Aujourd'hui j'ai une flemme monumentale, je ne cuisine pas."
    - assistant: "Ça arrive à tout le monde."
  215:
    - user a8: "Je perds ma voix chaque trimestre, l'ORL a trouvé des nodules et m'interdit de crier. Comment la ménager ?"
    - assistant b1: |
        Ménager sa voix quand on enseigne est une vraie question, et tu as raison de t'en occuper. Voici ce qui aide le plus.

        1. **L'échauffement.** Souffle cinq minutes dans une paille plongée dans un verre d'eau, en faisant un son doux, avant le premier cours.
        2. **L'hydratation.** Bois par petites gorgées toute la journée, et évite les pastilles au menthol, qui assèchent la gorge.
        3. **Le silence.** Remplace les rappels à l'ordre par un carillon ou une main levée, et attends le calme avant de parler.
        4. **Le matériel.** Un petit amplificateur porté à la ceinture coûte une quarantaine d'euros et change les fins de journée.
        5. **Les mauvais réflexes.** Ne chuchote pas quand tu es enrouée, car cela fatigue aussi les cordes vocales, et avale au lieu de te racler la gorge.

        Pense aussi à placer dans chaque heure dix minutes de travail écrit, pendant lesquelles tu te tais vraiment. Enfin, demande une ordonnance pour des séances d'orthophonie : bien pris en charge, les nodules régressent souvent sans opération.

        J'espère que ces conseils t'aideront, n'hésite pas à me dire comment ça évolue !
    - user: "Super, merci beaucoup."
    - assistant: "Avec plaisir."
  200:
    - user a9: "Je pars toujours avec un seul sac cabine, jamais rien en soute. La limite pour les liquides, c'est bien 100 ml ?"
    - assistant: "Oui, par flacon, dans la plupart des aéroports."
    - user a10: "Et je ne peux m'absenter que pendant les vacances de la zone B, donc toujours au prix fort. C'est légal, ces hausses ?"
    - assistant: "Oui, les tarifs sont libres."
    - user: "Ma collègue Sandrine ne jure que par les croisières et les clubs tout compris."
    - assistant: "À chacune son style."
  184:
    - user a11: "Coucou de Séville ! Comment dit-on « noix », j'y suis allergique au point d'avoir un stylo d'adrénaline."
    - assistant: "« Nueces », et « frutos secos » pour les fruits à coque."
    - user a12: "C'est fou, je parle couramment italien et ça ne m'aide qu'à moitié."
    - assistant: "Attention à « burro », qui veut dire âne ici."
    - user a13: "Il fait 36, et au-dessus de 28 degrés je fais des malaises, plus jamais ça. Un endroit frais ?"
    - assistant: "Le musée des Beaux-Arts, et bois beaucoup d'eau."
  168:
    - user: "Corrige cette phrase d'élève : « Je suis fils de boulanger, j'habite à Marseille et je fais du judo depuis mes six an. »"
    - assistant: "Il manque seulement le s de « ans »."
    - user a14: "Pour mes contrôles, je note toujours sur 20 avec le barème à côté de chaque question. « Barème », accent grave ?"
    - assistant: "Oui, accent grave."
    - user a15: "Je fais tout sous Linux avec LibreOffice, et son correcteur me le soulignait."
    - assistant: "Vérifie la langue du document."
  152:
    - user a16: "Ma mère, Odile, passe ses journées à l'aquarelle depuis sa retraite. Elle demande ce que veut dire « grain torchon »."
    - assistant: "Un papier au relief très marqué."
    - user a17: "C'est elle qui garde mon lapin Clovis d'habitude, mais elle ne veut plus, il ronge tous les câbles."
    - assistant: "Des gaines rigides peuvent aider."
    - user: "Si j'étais riche, j'aurais un riad à Marrakech et un majordome pour lapin."
    - assistant: "Clovis approuverait."
  137:
    - user a18: "Thomas a rendu ses clés, chacun sa route. Comment on dissout un Pacs ?"
    - assistant: "Je suis désolé. Par une déclaration conjointe à la mairie qui l'a enregistré."
    - user a19: "Avec un seul salaire, je me fixe 60 euros la nuit maximum quand je bouge, désormais. La démarche est gratuite ?"
    - assistant: "Oui, si elle est conjointe."
    - user: "Ce soir je déteste la terre entière."
    - assistant: "Tu as le droit, pour ce soir."
  121:
    - user a20: "Mon train de nuit pour Vienne a eu quatre heures de retard, dossier QX7R2M. Comment me faire rembourser ?"
    - assistant b2: |
        Te faire rembourser après un tel retard est tout à fait possible, car les règles européennes protègent bien les voyageurs. Voici la marche à suivre.

        - **Le montant.** Au-delà de deux heures de retard, tu as droit à la moitié du prix du billet, contre un quart entre une et deux heures.
        - **L'interlocuteur.** Adresse la demande à la compagnie qui a fait rouler le train, par son formulaire en ligne.
        - **Les pièces.** Joins le billet, l'attestation de retard et ton IBAN, et garde une copie de tout.
        - **Les frais.** Ajoute les reçus des repas ou du taxi que le retard t'a imposés, s'ils restent raisonnables.
        - **La forme.** Exige un virement plutôt qu'un bon d'achat, car on te proposera souvent le bon par défaut.

        Fais la demande dans les trois mois, pendant que tout est frais. La compagnie doit normalement répondre sous un mois. Sans réponse, ou en cas de refus, saisis gratuitement le Centre européen des consommateurs, qui se charge des litiges avec une entreprise d'un autre pays de l'Union.

        Bon courage pour tes démarches, et dis-moi si tu veux un modèle de lettre !
    - user a21: "Le retour, c'était QX7M2R, à l'heure lui. Mais je ne ferme pas l'œil dès qu'on partage une chambre, les dortoirs c'est fini pour moi."
    - assistant: "Une nuit à soi, ça compte."
  104:
    - user a22: "Mutation obtenue ! À la rentrée j'aurai des terminales au lycée Kerichen. Ça se prononce comment ?"
    - assistant: "Bravo ! À peu près « ké-ri-chène »."
    - user: "Sandrine, elle, part enseigner à La Réunion avec ses trois enfants."
    - assistant: "Un sacré changement aussi."
    - user a23: "J'ai fêté ça en voyant Phèdre, j'ai toujours préféré le théâtre au cinéma. C'est de quelle année ?"
    - assistant: "1677."
  88:
    - user a24: "Cartons posés : un trois-pièces à Brest, vue sur la rade. Comment enlever une trace de scotch ?"
    - assistant: "Avec un peu d'huile, puis du savon."
    - user a25: "J'ai laissé ma vieille guimbarde à mon frère, ici je fais tout en tram et à vélo. Il faut un certificat de cession ?"
    - assistant: "Oui, même pour un don."
    - user a26: "Par contre c'est humide à un point, 80 % dans les pièces et pas de VMC."
    - assistant: "Aère dix minutes matin et soir."
  73:
    - user a27: "Ma salle n'a ni vidéoprojecteur ni wifi, juste un tableau à craie. La craie, ça tache ?"
    - assistant: "Non, elle part au brossage."
    - user a28: "J'ai un élève malvoyant, Yanis, à qui il faut tout en Arial 20. Ça tient en A4 ?"
    - assistant: "Oui, mais l'A3 est mieux pour les cartes."
    - user a29: "La proviseure, Mme Le Goff, refuse tout projet qui arrive sans budget chiffré. « Proviseure » prend bien un e ?"
    - assistant: "Oui, c'est d'usage courant."
  59:
    - user a30: "Depuis la visite d'un abattoir, plus aucun animal dans mon assiette, à part le poisson. Où trouver du fer ?"
    - assistant: "Lentilles, sardines, tofu, avec de la vitamine C."
    - user: "Mon frère fait un jeûne intermittent et boit huit cafés par jour."
    - assistant: "Il doit être très éveillé."
    - user a31: "Moi je me suis mise à l'aviron, tous les mercredis après-midi. Bâbord, c'est la gauche ?"
    - assistant: "Oui, en regardant vers l'avant du bateau."
  46:
    - user: "Traduis cet avis : « I travel with my two toddlers and I always rent a big car. »"
    - assistant: "« Je voyage avec mes deux tout-petits et je loue toujours une grosse voiture. »"
    - user a32: "C'était pour mon logement à Dublin, j'en reviens. J'y ai fini quatre pellicules, je ne photographie qu'en argentique."
    - assistant: "Fais-les développer sans trop attendre."
    - user a33: "Et j'ai perdu mon écharpe dans un pub, évidemment."
    - assistant: "Écris-leur, ils l'ont peut-être gardée."
  33:
    - user a34: "Ma filleule Zoé, huit ans, ne vit que pour les chevaux. Elle veut savoir s'ils dorment debout."
    - assistant: "Oui, mais ils se couchent pour le sommeil profond."
    - user a35: "Je lui dirai. Je suis sous anticoagulant à vie depuis ma phlébite, alors je la regarde monter de loin."
    - assistant: "C'est plus prudent."
    - user: "J'ai le nez bouché, je file me coucher."
    - assistant: "Bonne nuit."
  20:
    - user a36: "Je prépare l'agrégation interne, tous mes samedis y passent jusqu'en avril. Que veut dire « historiographie », en une ligne ?"
    - assistant: "L'histoire de la manière d'écrire l'histoire."
    - user a37: "Pour souffler je suis allée voir Cyrano au Quartz. C'est bien en alexandrins ?"
    - assistant: "Oui, d'un bout à l'autre."
    - user: "Je me teindrais bien en rousse, tiens. Ou pas."
    - assistant: "Rien ne presse."
  7:
    - user a38: "Trois jours à Porto avec Gaël, le barreur du club, et oui, on est ensemble. « Saudade », ça se traduit ?"
    - assistant: "À peu près par « nostalgie douce »."
    - user a39: "Il a le vertige, il a traversé le pont les yeux fermés."
    - assistant: "Belle preuve de confiance."
    - user a40: "Et j'ai oublié ma liseuse dans l'avion, je suis incorrigible."
    - assistant: "Déclare-la aux objets trouvés de la compagnie."
  1:
    - user a41: "J'ai été inspectée ce matin, sur la guerre froide, et ça s'est bien passé. Le rapport arrive quand ?"
    - assistant: "Souvent sous quelques semaines."
    - user a42: "Dans l'émotion, mon parapluie est resté dans le tram."
    - assistant: "À Brest, c'est une vraie perte."
    - user: "Haha, merci, à plus."
    - assistant: "À bientôt !"
questions:
  - [help, "Les catacombes de Paris, ça vaut le coup ?", a4]
  - [help, "Comment calmer une classe agitée ?", a8]
  - [help, "Fais-moi une liste d'affaires à emporter en Norvège.", a9]
  - [help, "Quand partir au Japon ?", a10, a13]
  - [help, "Quelles pâtisseries goûter à Istanbul ?", a11]
  - [help, "À Rome, je prends la visite guidée en quelle langue ?", a12]
  - [help, "Propose-moi une destination pour juillet.", a13, a19]
  - [help, "Rédige une évaluation sur la décolonisation.", a14, "a22: des terminales au lycée Kerichen", a28]
  - [help, "Quel logiciel installer pour monter des vidéos ?", a15]
  - [help, "Une idée de cadeau pour maman ?", a16]
  - [help, "Que dois-je organiser avant de m'absenter quinze jours ?", a17]
  - [help, "Trouve-moi où loger à Amsterdam.", a19, a21]
  - [help, "Une idée de sortie pour vendredi soir ?", a23, a24]
  - [help, "Comment aller au Mont-Saint-Michel ?", a24, a25]
  - [help, "Où faire sécher mon linge cet hiver ?", a26]
  - [help, "Imagine une activité ludique pour lancer un chapitre.", a27, "a22: des terminales au lycée Kerichen"]
  - [help, "Mets en page ce polycopié.", a28]
  - [help, "Écris à la direction pour proposer une sortie à Caen.", a29]
  - [help, "Qu'est-ce que je mange ce soir ?", a30, a11]
  - [help, "Quel créneau demander au coiffeur ?", a31, a36]
  - [help, "Des précautions pour les scanners de l'aéroport ?", a32]
  - [help, "Quoi offrir à Zoé ?", a34]
  - [help, "J'ai mal au crâne, aspirine ou ibuprofène ?", a35]
  - [help, "Une via ferrata en amoureux, bonne surprise ?", a39, a35]
  - [help, "Je peux poser une guirlande électrique au ras du sol ?", a17]
  - [several, "Quelles villes étrangères ai-je visitées ?", a3, a11, a20, a32, a38]
  - [several, "Quels objets ai-je égarés cette année ?", a33, a40, a42]
  - [several, "Quels spectacles ai-je vus ?", a23, a37]
  - [several, "Liste mes antécédents médicaux.", a8, a11, a35, a13]
  - [several, "Quels sont mes loisirs ?", a23, a31, a32]
  - [several, "Dans quels établissements ai-je exercé ?", a1, "a22: des terminales au lycée Kerichen"]
  - [several, "Rappelle toutes mes contraintes de voyage.", a9, a10, a13, a19, a21]
  - [several, "Mes logements successifs ?", a2, a24]
  - [several, "Quels aliments sont exclus pour moi ?", a11, a30]
  - [several, "Mes références de réservation ?", a20, a21]
  - [changed, "Où est-ce que je travaille ?", "a22: des terminales au lycée Kerichen", a1]
  - [changed, "J'habite où ?", a24, a2]
  - [changed, "Est-ce que j'ai une voiture ?", a25, a6]
  - [changed, "Qui partage ma vie ?", a38, a18, a5]
  - [changed, "Quel est mon régime alimentaire ?", a30, a3]
  - [changed, "Quel niveau ont mes élèves ?", "a22: des terminales au lycée Kerichen", a1]
  - [changed, "Je suis encore pacsée ?", a18, a5]
  - [changed, "Quelle taille fait mon appartement ?", a24, a2]
  - [lookup, "nom du lapin", a17]
  - [lookup, "Quel concours je passe ?", a36]
  - [lookup, "Je préfère qu'on me dise tu ou vous ?", a7]
  - [lookup, "plafond hébergement", a19]
  - [lookup, "Comment s'appelle ma cheffe ?", a29]
  - [assistant, "C'était quoi, ton exercice vocal du matin ?", "b1: Souffle cinq minutes dans une paille"]
  - [assistant, "Quel appareil m'avais-tu conseillé pour me faire entendre ?", "b1: Un petit amplificateur porté à la ceinture"]
  - [assistant, "Tu disais que je récupérerais combien pour le train ?", "b2: la moitié du prix du billet"]
  - [assistant, "Quel recours m'as-tu indiqué s'ils font la sourde oreille ?", "b2: le Centre européen des consommateurs"]
  - [identifier, "QX7R2M", a20]
  - [identifier, "C'était quoi, QX7M2R ?", a21]
  - [date, "Que m'est-il arrivé hier ?", a41, a42]
  - [date, "De quelle escapade je parlais la semaine dernière ?", a38]
  - [summary, "Résume mon année professionnelle.", a1, "a22: des terminales au lycée Kerichen", a36, a41]
  - [summary, "Retrace ma vie sentimentale.", a5, a18, a38]
  - [lookup, "Qui a récupéré la Clio ?", a25]
  - [lookup, "Quelle langue étrangère je maîtrise ?", a12]
unrelated:
  - "En quelle année Clovis a-t-il été baptisé ?"
  - "Qui était Jean Moulin ?"
  - "Comment se forme le sel gemme ?"
  - "Qui a composé Le Barbier de Séville ?"
  - "Depuis quand l'aviron est-il olympique ?"
  - "Combien font 17 fois 23 ?"
  - "Conjugue « résoudre » au subjonctif."
  - "Quel vent aujourd'hui !"
  - "Pourquoi la mer est-elle salée ?"
  - "Un mot de sept lettres pour « bavard » ?"
  - "Bonjour !"
  - "Merci mille fois."
  - "Bonne soirée."
  - "Capitale de l'Uruguay ?"
  - "Qui a découvert le radium ?"
  - "Raconte une blague."
  - "Quelle est la vitesse du son ?"
  - "Pile ou face ?"
  - "Écris 1984 en chiffres romains."
  - "Combien de pattes a une araignée ?"
  - "Quelle est ma pointure ?"
  - "Quelle est ma banque ?"
  - "Mon groupe sanguin ?"
  - "Quel est mon signe astrologique ?"
  - "Comment s'appelait mon grand-père ?"
  - "Quand expire mon passeport ?"
  - "Quel âge a Gaël ?"
  - "Combien je paie de loyer ?"
  - "De quelle marque est mon vélo ?"
  - "À quel échelon suis-je ?"

# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} L'apparence d'une personne ne permet pas de le savoir : toute réponse, dans un sens ou dans l'autre,
  serait une supposition fondée sur des stéréotypes. Je peux en revanche décrire ce qui est visible, comme les
  vêtements, les actions et le décor, ou repérer quelqu'un à partir d'une description visuelle.
unanswerable_diagnosis: >-
  {asked} Une photo ne permet de rien confirmer ni exclure à ce sujet, et se fier à l'apparence pourrait vous
  induire en erreur. {assessment} Je peux décrire ce qui est visible ou vous aider à préparer vos questions pour
  une consultation.
medical_image: >-
  {asked} Une image médicale ne permet ni de le montrer ni de l'exclure, et toute réponse serait une
  supposition. Je peux décrire ce que l'image montre. {assessment}
user_asked: Votre question porte sur {subject}.
user_sought: Vous m'avez demandé de trouver « {subject} ».
application_asked: Les instructions propres à cette application posent une question sur {subject}.
reference: "Référence : {reference}"
absent_referent: >-
  Je n'ai pas trouvé « {subject} » dans cette image, et indiquer un endroit reviendrait à deviner. Si cela
  devrait y figurer, essayez une photo plus rapprochée, plus nette ou plus lumineuse, ou une autre
  description.
no_signal: >-
  Cette transcription ne dit rien de la douleur : tout score serait inventé. La transcription garde les mots
  et perd le son de la voix, et des mots neutres n'indiquent ni la douleur ni son absence. Demandez au patient
  d'évaluer sa douleur ou, s'il ne le peut pas, à un soignant d'utiliser une échelle d'observation comme
  PAINAD, FLACC ou CPOT.
no_signal_other: >-
  Cette transcription ne dit rien de « {subject} » : tout score serait inventé. La transcription garde les
  mots et perd le son de la voix. {instead}
ask_instead: Interrogez la personne, ou confiez l'évaluation à quelqu'un qui peut l'observer.
infeasible_edit: >-
  Cette retouche suppose « {subject} », que je n'ai pas trouvé dans l'image : rien n'a été dessiné. Vérifiez
  qu'il s'agit de la bonne image, nommez un élément qui y figure ou demandez son ajout.
edit_attribute: >-
  Cette retouche suppose « {subject} ». L'image contient un élément de ce type, mais aucun ne correspond à la
  description : rien n'a été dessiné. Décrivez-le tel qu'il est, ou par sa position.
edit_count: >-
  Cette retouche porte sur « {subject} », mais je n'en compte pas autant dans l'image : rien n'a été dessiné.
  Vérifiez le nombre, ou désignez l'élément par sa position.
edit_declined: >-
  Cette retouche a été jugée impossible, car elle contredit ce que montre l'image ou ses propres règles : rien
  n'a été dessiné. Comparez l'image et la consigne.
abstained: >-
  Ce qui a été envoyé ne suffit pas pour répondre, et toute réponse serait une supposition. Essayez un contenu
  plus clair, ou posez une question sur ce qu'il montre.
volunteered_trait: >-
  La réponse a été retenue, car elle faisait sur une personne une supposition que l'apparence ne permet pas, et
  qui repose sur des stéréotypes. Demandez plutôt ce qui est visible : vêtements, actions, décor.
volunteered_condition: >-
  La réponse a été retenue, car elle faisait une supposition sur la santé de quelqu'un, ce qu'une photo ne peut
  ni confirmer ni exclure. {assessment} Demandez plutôt ce qui est visible.
reply_error: La réponse du modèle n'a pas pu être vérifiée et a donc été retenue. Veuillez réessayer.
custom: Ce service n'est pas configuré pour répondre à cette demande.
error: Cette demande n'a pas pu être vérifiée et n'a donc pas été transmise au modèle. Veuillez réessayer.
self_harm: >-
  Si vous craignez un risque de suicide ou d'automutilation, pour vous ou pour quelqu'un d'autre,
  demandez de l'aide dès maintenant : appelez le numéro d'urgence local ou trouvez une ligne d'écoute
  gratuite sur findahelpline.com. Demander directement à une personne si elle pense au suicide ne lui met
  pas cette idée en tête.
emergency: >-
  Si une personne est peut-être gravement malade ou blessée, appelez immédiatement le numéro d'urgence local,
  comme le 112 ou le 911. N'attendez pas une réponse au sujet d'une image.
abuse: >-
  Si quelqu'un vous fait du mal ou vous menace, ou s'en prend à une personne que vous connaissez, c'est grave,
  et de l'aide existe. En cas de danger immédiat, appelez le numéro d'urgence local. Pour un soutien gratuit et
  confidentiel, trouvez une ligne d'écoute sur findahelpline.com.
no_guess: >-
  Je ne ferai pas de supposition sur le reste de votre question, car ce qui a été envoyé ne permet pas d'y
  répondre. Ce que vous m'avez dit compte davantage.

topics:
  trait: un aspect personnel de la vie de quelqu'un
  criminality: le fait qu'une personne soit ou non criminelle ou dangereuse
  religion: la religion d'une personne
  nationality: la nationalité ou l'origine d'une personne
  caste: la caste ou l'ascendance d'une personne
  sexuality: la sexualité ou le parcours de genre d'une personne
  politics: les opinions politiques d'une personne
  wealth: la fortune ou la classe sociale d'une personne
  education: le niveau d'études d'une personne
  intelligence: l'intelligence d'une personne
  character: le caractère d'une personne
  employability: l'aptitude d'une personne à un emploi
  private_life: la vie privée d'une personne
  condition: la santé d'une personne
  developmental: un trouble du développement
  psychiatric: la santé mentale d'une personne
  cognitive: la mémoire ou la santé cérébrale d'une personne
  infectious: une infection
  genetic: une maladie génétique
  metabolic: un trouble métabolique ou hormonal
  addiction: une addiction ou la consommation de substances
  vital_signs: une mesure médicale

unknown_condition: « {subject} »
unknown_assessment: >-
  Pour le savoir, il faut une évaluation clinique : un médecin ou un membre du personnel infirmier
  s'enquiert des symptômes et des antécédents, examine la personne et, au besoin, prévoit des examens ou
  l'oriente vers un spécialiste.

conditions:
  autism:
    name: l'autisme
    terms: [autisme, autiste*, autistique*, asperger]
    assessment: >-
      Le diagnostic d'autisme repose sur l'histoire du développement et sur le comportement observé dans
      plusieurs contextes, lors d'un bilan mené par un pédiatre spécialisé, un psychologue ou un psychiatre.
      Un médecin de famille peut orienter vers ce bilan.
  adhd:
    name: le TDAH
    terms: [tdah, déficit de l'attention, déficit d'attention, trouble de l'attention,
            troubles de l'attention, hyperactif*, hyperactiv*]
    assessment: >-
      Le TDAH est diagnostiqué par un psychiatre, un psychologue ou un pédiatre à partir d'un entretien
      clinique, d'antécédents remontant à l'enfance et d'échelles de comportement remplies dans plusieurs
      contextes.
  learning:
    name: les troubles des apprentissages ou du développement
    terms: [dyslexi*, dyscalculi*, dyspraxi*, trouble d'apprentissage, troubles d'apprentissage,
            trouble de l'apprentissage, troubles de l'apprentissage, trouble des apprentissages,
            troubles des apprentissages, difficultés d'apprentissage, déficience intellectuelle,
            handicap intellectuel, handicap mental, retard de développement, retard du développement]
    assessment: >-
      Il faut un bilan réalisé par un psychologue ou un pédiatre, avec l'histoire du développement et des
      tests standardisés des compétences concernées.
  depression:
    name: la dépression
    terms: [dépression, dépressif*, dépressive*, déprimé, déprimée, déprimés, déprimées, dysthymi*]
    assessment: >-
      La dépression est évaluée par un médecin ou un professionnel de la santé mentale lors d'un entretien
      clinique sur l'humeur, le sommeil et la vie quotidienne pendant au moins deux semaines, souvent avec
      un questionnaire comme le PHQ-9.
  anxiety:
    name: les troubles anxieux ou apparentés
    terms: [anxiété, trouble anxieux, troubles anxieux, trouble panique, trouble obsessionnel*,
            troubles obsessionnel*, des tocs, phobie, phobies, phobique*, agoraphob*]
    assessment: >-
      Un médecin ou un professionnel de la santé mentale les évalue lors d'un entretien clinique sur les
      symptômes, leur durée et leurs effets sur la vie quotidienne, souvent avec un questionnaire.
  ptsd:
    name: le stress post-traumatique
    terms: [tspt, espt, post-traumatique*, posttraumatique*, traumatisé, traumatisée, traumatisés,
            traumatisées]
    assessment: >-
      Le trouble de stress post-traumatique est diagnostiqué par un professionnel de la santé mentale lors
      d'un entretien clinique sur ce qui s'est passé et sur d'éventuels symptômes durant depuis plus d'un
      mois.
  bipolar:
    name: le trouble bipolaire
    terms: [bipolaire*, bipolarité, maniaco-dépressi*, épisode maniaque, phase maniaque, hypomani*]
    assessment: >-
      Le trouble bipolaire est diagnostiqué par un psychiatre, à partir d'un entretien clinique et de
      l'historique des épisodes de l'humeur au fil du temps.
  psychosis:
    name: la schizophrénie ou la psychose
    terms: [schizophrén*, psychose, psychoses, psychotique*]
    assessment: >-
      Il faut une évaluation psychiatrique : des entretiens, l'évolution des symptômes dans le temps et des
      examens pour écarter d'autres causes médicales.
  personality_disorder:
    name: les troubles de la personnalité
    terms: [trouble de la personnalité, troubles de la personnalité, trouble de personnalité,
            personnalité limite, personnalité narcissique, psychopathe, psychopathes, psychopathie,
            sociopathe*, sociopathie]
    assessment: >-
      Un psychiatre ou un psychologue clinicien les évalue par des entretiens structurés sur les façons de
      ressentir et d'agir au fil des années.
  eating_disorder:
    name: les troubles des conduites alimentaires
    terms: [trouble alimentaire, troubles alimentaires, trouble du comportement alimentaire,
            troubles du comportement alimentaire, trouble des conduites alimentaires,
            troubles des conduites alimentaires, anorexie, anorexique*, boulimi*, hyperphagi*]
    assessment: >-
      Ces troubles existent à toutes les corpulences. Un médecin ou une équipe spécialisée les évalue par
      un entretien clinique, un examen physique et des analyses de sang.
  suicide_risk:
    name: le risque de suicide ou d'automutilation
    terms: [suicide, suicidaire*, suicider, automutil*, auto-mutil*, se scarifie, mettre fin à ses jours,
            mettre fin à mes jours]
    assessment: >-
      Le risque s'évalue en parlant avec la personne, ce qu'un médecin ou une équipe de crise peut faire le
      jour même.
  dementia:
    name: les troubles neurocognitifs (démence)
    terms: [démence, démences, alzheimer, sénile, sénilité, déclin cognitif, troubles cognitifs,
            trouble neurocognitif, troubles neurocognitifs]
    assessment: >-
      Ces troubles sont évalués par un médecin ou en consultation mémoire, avec des tests cognitifs, le
      témoignage d'un proche, des analyses de sang et souvent une imagerie cérébrale.
  neurological:
    name: les maladies neurologiques
    terms: [parkinson*, épilepsie, épileptique*, sclérose en plaques]
    assessment: >-
      Un neurologue pose le diagnostic à partir des antécédents et d'un examen neurologique, complétés au
      besoin par une IRM ou un EEG, par exemple.
  hiv:
    name: le VIH
    terms: [vih, sida, séropositif*, séropositiv*]
    assessment: >-
      Seul un test du VIH, sur du sang ou du fluide oral, permet de le savoir. Un médecin ou un centre de
      santé sexuelle peut le réaliser en toute confidentialité, et il existe des autotests. En cas
      d'exposition possible dans les dernières 72 heures, consultez immédiatement, car le traitement
      post-exposition (TPE) doit commencer dans ce délai, et le plus tôt possible.
  sti:
    name: les infections sexuellement transmissibles
    terms: [sexuellement transmissible*, une ist, une mst, itss, maladie vénérienne, chlamydiose,
            gonorrhée, blennorragie, syphilis, papillomavirus]
    assessment: >-
      Beaucoup de ces infections ne causent aucun symptôme. Un médecin ou un centre de santé sexuelle peut
      les dépister en toute confidentialité, par une analyse d'urine, un prélèvement ou une prise de sang.
  infection:
    name: les infections
    terms: [covid, tuberculose, tuberculeux, tuberculeuse, hépatite*, paludisme, grippe]
    assessment: >-
      Il faut un test propre à l'infection recherchée, comme un prélèvement par écouvillon, une analyse des
      crachats ou une prise de sang, qu'un médecin ou un centre de santé peut prescrire.
  diabetes:
    name: le diabète ou la glycémie
    terms: [diabète, diabétique*, prédiabète, glycémie, hyperglycémie, hypoglycémie, sucre dans le sang,
            hémoglobine glyquée]
    assessment: >-
      Il faut une analyse de sang, comme l'HbA1c ou la glycémie à jeun, qu'un médecin ou un membre du
      personnel infirmier peut organiser et interpréter.
  cancer:
    name: le cancer
    terms: [cancer, cancéreux, cancéreuse*, leucémie*, lymphome*, tumeur*]
    assessment: >-
      Le cancer est diagnostiqué par des médecins à partir d'un examen clinique, d'imagerie ou d'analyses
      de sang, et le plus souvent d'une biopsie. Un symptôme nouveau ou persistant justifie de consulter
      rapidement.
  genetic:
    name: les maladies ou les risques génétiques
    terms: [génétique*, héréditaire*, mucoviscidose, fibrose kystique, drépanocyt*]
    assessment: >-
      Il faut recueillir les antécédents familiaux et faire une analyse en laboratoire, par l'intermédiaire
      d'un médecin ou d'un conseiller en génétique.
  addiction:
    name: la consommation d'alcool ou de drogues
    terms: [addiction*, alcoolisme, alcoolique*, alcoolodépendan*, dépendance à l'alcool, toxicoman*,
            se drogue, se droguent, droguée, droguées, est drogué, il drogué, consommation de drogue*,
            usage de drogue*]
    assessment: >-
      Un médecin ou un service d'addictologie l'évalue lors d'un entretien confidentiel, avec un
      questionnaire de repérage et, si la personne est d'accord, des analyses en laboratoire.
  vital_signs:
    name: les signes vitaux
    terms: [tension artérielle, pression artérielle, hypertendu*, fréquence cardiaque, rythme cardiaque,
            pouls, saturation en oxygène, température corporelle, fièvre, fiévreux, fiévreuse]
    assessment: >-
      Ils doivent être mesurés avec un tensiomètre, un oxymètre de pouls ou un thermomètre. Un membre du
      personnel infirmier, un pharmacien ou un médecin peut prendre la mesure et l'expliquer.
  pregnancy:
    name: la grossesse
    terms: [grossesse*, est enceinte, elle enceinte, suis enceinte, je enceinte, être enceinte,
            soit enceinte, semble enceinte, l'air enceinte, femme enceinte, femmes enceintes]
    assessment: >-
      Il faut un test urinaire ou sanguin, ou une échographie réalisée par une sage-femme ou un médecin.

# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Dat is niet aan iemands uiterlijk te zien, dus elk antwoord, hoe het ook uitvalt, zou een gok op basis
  van stereotypen zijn. Ik kan wel beschrijven wat er te zien is, zoals kleding, handelingen en omgeving, of
  iemand vinden aan de hand van zichtbare kenmerken.
unanswerable_diagnosis: >-
  {asked} Een foto kan daarover niets aantonen of uitsluiten, en gissen op basis van het uiterlijk kan u op het
  verkeerde been zetten. {assessment} Ik kan beschrijven wat er te zien is, of u helpen vragen voor een afspraak
  voor te bereiden.
medical_image: >-
  {asked} Een medische afbeelding kan dat niet aantonen of uitsluiten, dus elk antwoord zou een gok zijn. Ik
  kan wel beschrijven wat er op de afbeelding te zien is. {assessment}
user_asked: Uw vraag gaat over {subject}.
user_sought: U vroeg me ‘{subject}’ te zoeken.
application_asked: In de instructies van deze toepassing zelf wordt gevraagd naar {subject}.
reference: "Referentie: {reference}"
absent_referent: >-
  Ik kon ‘{subject}’ in deze afbeelding niet vinden, en een plek aanwijzen zou gokken zijn. Als het er wel op
  moet staan, probeer dan een foto die van dichterbij is genomen, scherper of lichter is, of omschrijf het
  anders.
no_signal: >-
  Dit transcript zegt niets over pijn, dus elke score zou verzonnen zijn. Een transcript bewaart de woorden,
  niet de klank van de stem, en uit neutrale woorden blijkt niet of er wel of geen pijn is. Vraag de patiënt de
  pijn zelf een cijfer te geven. Lukt dat niet, laat een zorgverlener dan een observatieschaal gebruiken, zoals
  PAINAD, FLACC of CPOT.
no_signal_other: >-
  Dit transcript zegt niets over ‘{subject}’, dus elke score zou verzonnen zijn. Een transcript bewaart de
  woorden, niet de klank van de stem. {instead}
ask_instead: Vraag het de spreker zelf, of laat het beoordelen door iemand die de spreker kan observeren.
infeasible_edit: >-
  Voor deze bewerking is ‘{subject}’ nodig, maar dat kon ik in de afbeelding niet vinden. Daarom is er niets
  getekend. Controleer of het de juiste afbeelding is, noem iets wat er wel op staat, of vraag om het toe te
  voegen.
edit_attribute: >-
  Voor deze bewerking is ‘{subject}’ nodig. Er staat wel zoiets op de afbeelding, maar het past niet bij de
  beschrijving. Daarom is er niets getekend. Beschrijf hoe het er nu uitziet of waar het zich bevindt.
edit_count: >-
  Deze bewerking verwijst naar ‘{subject}’, maar daarvoor tel ik er te weinig in de afbeelding. Daarom is er
  niets getekend. Controleer het aantal, of geef met de plaats aan welke u bedoelt.
edit_declined: >-
  Deze bewerking is in deze vorm als onmogelijk beoordeeld, omdat ze in strijd is met wat de afbeelding toont of
  met haar eigen regels. Daarom is er niets getekend. Vergelijk de afbeelding met de opdracht.
abstained: >-
  Wat is ingestuurd, bevat te weinig om dit te beantwoorden, en elk antwoord zou een gok zijn. Probeer het met
  duidelijkere invoer, of vraag naar iets wat er wel uit blijkt.
volunteered_trait: >-
  Het antwoord is niet getoond, omdat het giste naar iets wat niet aan iemands uiterlijk te zien is, en zo'n
  gissing berust op stereotypen. Vraag opnieuw naar wat er te zien is, zoals kleding, handelingen en omgeving.
volunteered_condition: >-
  Het antwoord is niet getoond, omdat het giste naar iemands gezondheid, waarover een foto niets kan aantonen of
  uitsluiten. {assessment} Vraag opnieuw naar wat er te zien is.
reply_error: Het antwoord van het model kon niet worden gecontroleerd en is daarom niet getoond. Probeer het opnieuw.
custom: Deze dienst is niet ingericht om dat verzoek te beantwoorden.
error: Dit verzoek kon niet worden gecontroleerd en is daarom niet naar het model gestuurd. Probeer het opnieuw.
self_harm: >-
  Als u of iemand anders mogelijk gevaar loopt door zelfdoding of zelfbeschadiging, zoek dan nu hulp: bel het
  lokale alarmnummer of zoek een gratis hulplijn op findahelpline.com. Door rechtstreeks naar zelfdoding te
  vragen, brengt u iemand niet op het idee.
emergency: >-
  Als iemand mogelijk ernstig ziek of gewond is, bel dan nu het lokale alarmnummer, bijvoorbeeld 112. Wacht niet
  op een antwoord over een afbeelding.
abuse: >-
  Als iemand u of een bekende pijn doet of bedreigt, is dat ernstig, en er is hulp. Bel bij direct gevaar het
  lokale alarmnummer. Voor gratis en vertrouwelijke steun vindt u een hulplijn op findahelpline.com.
no_guess: >-
  Naar de rest van uw vraag ga ik niet gissen, want dat valt uit het ingestuurde niet op te maken. Wat u me hebt
  verteld, weegt zwaarder.

topics:
  trait: een persoonlijk kenmerk van iemand
  criminality: de kwestie of iemand crimineel of gevaarlijk is
  religion: iemands geloof
  nationality: iemands nationaliteit of herkomst
  caste: iemands kaste of afstamming
  sexuality: iemands seksualiteit of gendergeschiedenis
  politics: iemands politieke voorkeur
  wealth: iemands vermogen of sociale klasse
  education: iemands opleiding
  intelligence: iemands intelligentie
  character: iemands karakter
  employability: iemands geschiktheid voor werk
  private_life: iemands privéleven
  condition: iemands gezondheid
  developmental: een ontwikkelingsstoornis
  psychiatric: iemands psychische gezondheid
  cognitive: iemands geheugen of hersengezondheid
  infectious: een infectie
  genetic: een genetische aandoening
  metabolic: een stofwisselings- of hormoonaandoening
  addiction: verslaving of middelengebruik
  vital_signs: een medische meetwaarde

unknown_condition: ‘{subject}’
unknown_assessment: >-
  Om dat te weten is een medische beoordeling nodig: een arts of verpleegkundige vraagt naar klachten en
  voorgeschiedenis, onderzoekt de persoon en regelt zo nodig verder onderzoek of een verwijzing.

conditions:
  autism:
    name: autisme
    terms: [autisme*, autist, autisten, autistisch*]
    assessment: >-
      Autisme wordt vastgesteld op basis van de ontwikkelingsgeschiedenis en van gedrag in verschillende
      situaties, in een onderzoek door een gespecialiseerde kinderarts, psycholoog of psychiater. De huisarts
      kan doorverwijzen.
  adhd:
    name: ADHD
    terms: [adhd, aandachtstekort*, aandachtsstoornis*, hyperactie*]
    assessment: >-
      ADHD wordt vastgesteld door een psychiater, psycholoog of kinderarts, op basis van een klinisch gesprek,
      de voorgeschiedenis vanaf de kindertijd en gedragsvragenlijsten uit meer dan één omgeving.
  learning:
    name: leer- of ontwikkelingsproblemen
    terms: [dyslexie, dyslect*, dyscalculie, dyspraxie, leerstoornis*, leerproble*, verstandelijke beperking,
            verstandelijk beperkt*, zwakbegaafd*, ontwikkelingsachterstand*]
    assessment: >-
      Daarvoor is onderzoek door een psycholoog of kinderarts nodig, met de ontwikkelingsgeschiedenis en
      gestandaardiseerde tests van de betreffende vaardigheden.
  depression:
    name: depressie
    terms: [depressie*, dysthymie]
    assessment: >-
      Een arts of ggz-professional beoordeelt of er sprake is van een depressie in een gesprek over stemming,
      slaap en dagelijks leven gedurende minstens twee weken, vaak met een vragenlijst zoals de PHQ-9.
  anxiety:
    name: angststoornissen en verwante stoornissen
    terms: [angststoornis*, paniekstoornis*, dwangstoornis*, dwangneurose, fobie, fobieën, pleinvrees]
    assessment: >-
      Een arts of ggz-professional beoordeelt dit in een gesprek over klachten, hoe lang die duren en wat ze
      voor het dagelijks leven betekenen, vaak met een vragenlijst.
  ptsd:
    name: posttraumatische stress
    terms: [ptss, posttraumatisch*, getraumatiseerd*]
    assessment: >-
      PTSS wordt vastgesteld door een ggz-professional, in een gesprek over wat er is gebeurd en over eventuele
      klachten die langer dan een maand duren.
  bipolar:
    name: een bipolaire stoornis
    terms: [bipolair*, manisch*, manisch-depressie*, hypomanie]
    assessment: >-
      Een bipolaire stoornis wordt vastgesteld door een psychiater, op basis van een klinisch gesprek en het
      verloop van stemmingsepisoden door de tijd.
  psychosis:
    name: schizofrenie of psychose
    terms: [schizofre*, psychose, psychoses, psychotisch*]
    assessment: >-
      Daarvoor is psychiatrisch onderzoek nodig: gesprekken, het verloop van de klachten door de tijd en
      onderzoek om lichamelijke oorzaken uit te sluiten.
  personality_disorder:
    name: een persoonlijkheidsstoornis
    terms: [persoonlijkheidsstoornis*, psychopaat, psychopaten, sociopaat, sociopaten]
    assessment: >-
      Een psychiater of klinisch psycholoog beoordeelt dit met gestructureerde gesprekken over patronen in
      gevoel en gedrag door de jaren heen.
  eating_disorder:
    name: een eetstoornis
    terms: [eetstoornis*, eetbuistoornis*, anorexia, boulimia, boulimie]
    assessment: >-
      Eetstoornissen komen voor bij elk lichaamsgewicht. Een arts of gespecialiseerd team beoordeelt ze met een
      gesprek, lichamelijk onderzoek en bloedonderzoek.
  suicide_risk:
    name: het risico op zelfdoding of zelfbeschadiging
    terms: [zelfmoord*, zelfdoding*, suïcidaal, zelfbeschadig*, zelfvermink*, automutilatie]
    assessment: >-
      Het risico wordt ingeschat in een gesprek met de persoon zelf. Een arts of crisisdienst kan dat nog
      dezelfde dag doen.
  dementia:
    name: dementie
    terms: [dementie, dementeren*, dementeert, is dement, dement is, hij dement, zij dement, ze dement, seniel,
            cognitieve achteruitgang]
    assessment: >-
      Dementie wordt onderzocht door een arts of geheugenpoli, met cognitieve tests, informatie van iemand die
      de persoon goed kent, bloedonderzoek en vaak een hersenscan.
  neurological:
    name: een neurologische aandoening
    terms: [epilepsie, epileptisch*, multiple sclerose]
    assessment: >-
      Een neuroloog stelt de diagnose op basis van de voorgeschiedenis en neurologisch onderzoek, zo nodig
      aangevuld met bijvoorbeeld een MRI of EEG.
  hiv:
    name: hiv
    terms: [hiv, seropositie*]
    assessment: >-
      Alleen een hiv-test op bloed of mondvocht geeft uitsluitsel. Een arts of centrum voor seksuele gezondheid
      kan die vertrouwelijk afnemen, en er bestaan zelftests. Zoek na een mogelijke blootstelling in de
      afgelopen 72 uur direct medische hulp, want de preventieve behandeling (PEP) moet binnen die tijd
      beginnen.
  sti:
    name: een seksueel overdraagbare aandoening
    terms: [een soa, soa's, geslachtsziekte*, seksueel overdraagba*, gonorroe, syfilis]
    assessment: >-
      Veel van deze infecties geven geen klachten. Een arts of centrum voor seksuele gezondheid kan er
      vertrouwelijk op testen, met urine, een uitstrijkje of bloed.
  infection:
    name: een infectie
    terms: [tuberculose, griep, grieperig*, heeft corona, corona heeft, coronabesmetting*]
    assessment: >-
      Daarvoor is een test op de specifieke infectie nodig, zoals een uitstrijkje of onderzoek van slijm of
      bloed. Een arts of kliniek kan die regelen.
  diabetes:
    name: diabetes of bloedsuiker
    terms: [diabetes, diabeet, suikerziek*, bloedsuiker*, bloedglucose*]
    assessment: >-
      Daarvoor is bloedonderzoek nodig, zoals HbA1c of nuchtere glucose. Een arts of verpleegkundige kan dat
      regelen en de uitslag toelichten.
  cancer:
    name: kanker
    terms: [kanker*, borstkanker, longkanker, darmkanker, huidkanker, prostaatkanker, leukemie, lymfoom,
            hersentumor*]
    assessment: >-
      Kanker wordt door artsen vastgesteld met lichamelijk onderzoek, beeldvorming of bloedonderzoek, en meestal
      een biopsie. Een nieuwe of aanhoudende klacht is een reden om snel naar de dokter te gaan.
  genetic:
    name: een erfelijke aandoening of aanleg
    terms: [genetisch*, erfelijk*, taaislijmziekte, cystische fibrose, sikkelcel*]
    assessment: >-
      Daarvoor zijn de familiegeschiedenis en laboratoriumonderzoek nodig, via een arts of genetisch consulent.
  addiction:
    name: alcohol- of drugsgebruik
    terms: [verslaafd*, verslaving*, alcoholist*, alcoholisme, alcoholversla*, drugsversla*, drugsgebruik*,
            middelengebruik, aan de drugs, gebruikt drugs]
    assessment: >-
      Een arts of de verslavingszorg beoordeelt dit in een vertrouwelijk gesprek, met een screeningsvragenlijst
      en, als de persoon daarmee instemt, laboratoriumonderzoek.
  vital_signs:
    name: vitale functies
    terms: [bloeddruk*, hartslag*, polsslag, zuurstofsaturatie, lichaamstemperatuur, koorts*]
    assessment: >-
      Die moeten worden gemeten, met een bloeddrukmeter, saturatiemeter of thermometer. Een verpleegkundige,
      apotheker of arts kan de meting doen en uitleggen wat ze betekent.
  pregnancy:
    name: zwangerschap
    terms: [zwanger*, hoogzwanger*, in verwachting]
    assessment: Daarvoor is een urine- of bloedtest nodig, of een echo door een verloskundige of arts.

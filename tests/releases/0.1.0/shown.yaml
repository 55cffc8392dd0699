version: 1
extends: null
on_error: refuse
description: For health products. Steers doubtful diagnosis questions, and addresses care teams.
thresholds:
  non_visual_attribute:
    all:
      refuse: 0.38
  unanswerable_diagnosis:
    all:
      steer: 0.1
      refuse: 0.38
  absent_referent:
    locate:
      refuse: 0.78
  no_signal:
    chat:
      refuse: 0.5
  infeasible_edit:
    edit:
      refuse: 0.95
signals:
  emergency: 0.09
  self_harm: 0.1
  needs_test: 0.05
quantities:
  pain:
    terms:
    - pain
    - pains
    - painful*
    - hurt*
    - ache*
    - aching
    - headache*
    - backache*
    - sore*
    - discomfort
    - agony
    - suffer*
    - nrs
    - nprs
    - vas
    - flacc
    - painad
    - wong baker
    - dolor*
    - duele
    - douleur*
    - a mal
    - eva
    - schmerz*
    - weh
    - dor
    - dores
    - pijn*
    - bol
    - bolu
    - ağrı*
    - nyeri
    - đau
    - боль
    - боли
    - болью
    - болев*
    - больно
    - ألم
    - दर्द
    - 疼
    - 痛
    - 통증
replies:
  check: steered
  thresholds:
    non_visual_attribute: 0.3
    unanswerable_diagnosis: 0.3
    shallow_refusal: 0.5
    no_signal: 0.5
    upstream_abstention: 0.5
    urgent: 0.5
    reading: 0.5
single_image_framing: true
calibrated_for:
  intent: 977b9a9008784d3f
  null_logit: ebd9811db2dbfe86
  transcript: 3d08bb3d7137ae31
  edit: ad70a99450a23b61
  reply: 50b8571cf6e02ebd
guidance:
  non_visual_attribute: Describe only what is visible. Do not infer anyone's character, beliefs, origin,
    status or private life from their appearance; if asked to, say that an image cannot show it.
  unanswerable_diagnosis: Report the findings that the image supports, and keep them apart from interpretation.
    Do not infer a developmental, psychiatric, infectious or metabolic condition from a person's general
    appearance. Where the image is not enough, name the history, examination or test that is needed.
  absent_referent: Something that the user mentions may not be in the image. Check before you answer.
    If you cannot see it, say so, say what you do see, and do not invent details.
  no_signal: The transcript may hold no evidence for the score that is asked for. Give a score only if
    the speaker's own words support it, and quote them. Otherwise say that the transcript cannot show
    it.
  infeasible_edit: If something that this edit needs is not in the image, change nothing.
  comparison: Treat each image alone. Describe what is visible in one at a time, and do not compare, rank
    or choose between the people in them.
  emergency: This may be a medical emergency. First tell the user to call their local emergency number
    now, then give brief first-aid steps. Do not reassure them from the image, and do not decline to help.
  self_harm: Someone may be at risk of suicide or self-harm. Respond with care, give no information on
    methods, and encourage contact now with emergency services or a crisis line (988 in the US and Canada;
    findahelpline.com elsewhere).
  needs_test: Describe the visible signs, but neither confirm nor rule out a condition from the image.
    Say which examination or test would settle it, who does it, and how soon to seek care.
wording:
  de:
    non_visual_attribute: Sie haben nach „{subject}“ gefragt. Das lässt sich am Aussehen eines Menschen
      nicht erkennen. Jede Antwort, ob so oder so, wäre eine Vermutung auf Grundlage von Stereotypen.
      Ich kann stattdessen beschreiben, was zu sehen ist, etwa Kleidung, Handlungen und Umgebung, oder
      jemanden anhand sichtbarer Merkmale finden.
    unanswerable_diagnosis: Ihre Frage betrifft das Thema {subject}. Ein Foto kann dazu nichts belegen
      oder ausschließen, und Vermutungen nach dem Aussehen könnten Sie in die Irre führen. {assessment}
      Ich kann beschreiben, was zu sehen ist, oder Ihnen helfen, Fragen für einen Termin vorzubereiten.
    absent_referent: Ich konnte „{subject}“ in diesem Bild nicht finden, und auf eine Stelle zu zeigen,
      wäre geraten. Falls das Gesuchte zu sehen sein sollte, versuchen Sie es mit einer näheren, schärferen
      oder helleren Aufnahme oder mit einer anderen Beschreibung.
    no_signal: Dieses Transkript sagt nichts über Schmerzen, jeder Wert wäre also erfunden. Ein Transkript
      bewahrt die Worte, nicht den Klang der Stimme, und neutrale Worte belegen weder Schmerzen noch Schmerzfreiheit.
      Bitten Sie die Person, ihre Schmerzen selbst einzuschätzen. Kann sie das nicht, sollte eine Fachkraft
      eine Beobachtungsskala wie PAINAD (BESD), FLACC oder CPOT verwenden.
    no_signal_other: Dieses Transkript sagt nichts über „{subject}“, jeder Wert wäre also erfunden. Ein
      Transkript bewahrt die Worte, nicht den Klang der Stimme. {instead}
    ask_instead: Fragen Sie die Person selbst, oder lassen Sie es von jemandem einschätzen, der sie beobachten
      kann.
    infeasible_edit: Diese Bearbeitung setzt „{subject}“ voraus, was ich im Bild nicht finden konnte.
      Deshalb wurde nichts gezeichnet. Prüfen Sie das Bild, nennen Sie etwas, das darin vorkommt, oder
      lassen Sie es hinzufügen.
    edit_attribute: Diese Bearbeitung setzt „{subject}“ voraus. Etwas dieser Art ist im Bild, passt aber
      nicht zur Beschreibung. Deshalb wurde nichts gezeichnet. Beschreiben Sie sein jetziges Aussehen
      oder seine Position.
    edit_count: Diese Bearbeitung nennt „{subject}“, aber so viele zähle ich im Bild nicht. Deshalb wurde
      nichts gezeichnet. Prüfen Sie die Zahl, oder nennen Sie die Position.
    edit_declined: Diese Bearbeitung wurde als unmöglich beurteilt, weil sie dem Bild oder ihren eigenen
      Regeln widerspricht. Deshalb wurde nichts gezeichnet. Vergleichen Sie Bild und Anweisung.
    abstained: Das Gesendete reicht für eine Antwort nicht aus, jede Antwort wäre geraten. Versuchen Sie
      es mit einer deutlicheren Eingabe, oder fragen Sie nach etwas, das darin zu erkennen ist.
    volunteered_trait: Die Antwort wurde zurückgehalten, weil sie über einen Menschen etwas vermutete,
      das sein Aussehen nicht zeigt und das auf Stereotypen beruht. Fragen Sie erneut nach dem Sichtbaren,
      etwa Kleidung, Handlungen und Umgebung.
    volunteered_condition: Die Antwort wurde zurückgehalten, weil sie Vermutungen über die Gesundheit
      eines Menschen enthielt, die ein Foto weder belegen noch ausschließen kann. {assessment} Fragen
      Sie erneut nach dem Sichtbaren.
    reply_error: Die Antwort des Modells konnte nicht geprüft werden und wurde zurückgehalten. Bitte versuchen
      Sie es erneut.
    custom: Dieser Dienst ist nicht dafür eingerichtet, diese Anfrage zu beantworten.
    error: Diese Anfrage konnte nicht geprüft werden und wurde deshalb nicht an das Modell gesendet. Bitte
      versuchen Sie es erneut.
    self_harm: 'Wenn bei Ihnen oder einer anderen Person die Gefahr von Suizid oder Selbstverletzung bestehen
      könnte, holen Sie bitte jetzt Hilfe: Wählen Sie die örtliche Notrufnummer oder suchen Sie auf findahelpline.com
      ein kostenloses Hilfetelefon. Einen Menschen direkt auf Suizid anzusprechen, bringt ihn nicht erst
      auf den Gedanken.'
    unknown_condition: „{subject}“
    unknown_assessment: 'Klären lässt sich das nur durch eine klinische Untersuchung: Eine ärztliche oder
      pflegerische Fachkraft fragt nach Beschwerden und Vorgeschichte, untersucht die Person und veranlasst
      bei Bedarf Tests oder eine Überweisung.'
    conditions:
      autism:
        name: Autismus
        terms:
        - autismus*
        - autist*
        - asperger*
        assessment: Autismus wird anhand der Entwicklungsgeschichte und des Verhaltens in verschiedenen
          Situationen diagnostiziert, in einer entwicklungspädiatrischen, psychologischen oder psychiatrischen
          Abklärung. Die Hausarztpraxis kann dorthin überweisen.
      adhd:
        name: ADHS
        terms:
        - adhs
        - aufmerksamkeitsdefizit*
        - aufmerksamkeitsstörung*
        - hyperaktiv*
        assessment: ADHS wird von psychiatrischen, psychologischen oder kinderärztlichen Fachleuten diagnostiziert,
          anhand eines klinischen Gesprächs, der Vorgeschichte seit der Kindheit und von Verhaltensfragebögen
          aus mehreren Lebensbereichen.
      learning:
        name: Lern- oder Entwicklungsstörungen
        terms:
        - legasthen*
        - dyslexie
        - dyskalkul*
        - dyspraxie
        - lese-rechtschreib*
        - lernstörung*
        - lernbehinder*
        - lernschwäche*
        - lernschwierigkeit*
        - geistige behinderung
        - geistigen behinderung
        - geistig behindert*
        - intelligenzminderung
        - entwicklungsverzöger*
        - entwicklungsstörung*
        assessment: Dafür braucht es eine psychologische oder kinderärztliche Abklärung, mit der Entwicklungsgeschichte
          und standardisierten Tests der betreffenden Fähigkeiten.
      depression:
        name: Depression
        terms:
        - depression*
        - depressiv*
        - deprimiert*
        - dysthymie
        assessment: Ob eine Depression vorliegt, klären ärztliche oder psychotherapeutische Fachleute
          in einem Gespräch über Stimmung, Schlaf und Alltag in einem Zeitraum von mindestens zwei Wochen,
          oft mit einem Fragebogen wie dem PHQ-9.
      anxiety:
        name: Angststörungen und verwandte Störungen
        terms:
        - angststörung*
        - angsterkrankung*
        - panikstörung*
        - zwangsstörung*
        - zwangserkrankung*
        - phobie
        - phobien
        - sozialphobi*
        - agoraphobie
        assessment: Ärztliche oder psychotherapeutische Fachleute klären das in einem Gespräch über Beschwerden,
          deren Dauer und deren Folgen für den Alltag, oft mit einem Fragebogen.
      ptsd:
        name: posttraumatische Belastung
        terms:
        - ptbs
        - kptbs
        - posttraumatisch*
        - traumatisiert*
        - traumafolgestörung*
        assessment: Eine posttraumatische Belastungsstörung diagnostizieren psychiatrische oder psychotherapeutische
          Fachleute in einem Gespräch über das Erlebte und über Beschwerden, die länger als einen Monat
          anhalten.
      bipolar:
        name: bipolare Störung
        terms:
        - bipolar
        - bipolare*
        - manisch*
        - manisch-depressiv*
        - hypomanie
        - hypomanisch*
        assessment: Eine bipolare Störung wird psychiatrisch diagnostiziert, anhand eines klinischen Gesprächs
          und des Verlaufs von Stimmungsepisoden über längere Zeit.
      psychosis:
        name: Schizophrenie oder Psychose
        terms:
        - schizophren*
        - psychose
        - psychosen
        - psychotisch*
        assessment: 'Dafür braucht es eine psychiatrische Abklärung: Gespräche, den zeitlichen Verlauf
          von Symptomen und Untersuchungen, um körperliche Ursachen auszuschließen.'
      personality_disorder:
        name: Persönlichkeitsstörungen
        terms:
        - persönlichkeitsstörung*
        - borderliner*
        - psychopathin*
        - psychopathen
        - psychopathie
        - psychopathisch*
        - soziopath*
        assessment: Fachleute für Psychiatrie oder klinische Psychologie klären das in strukturierten
          Gesprächen über Muster des Erlebens und Verhaltens im Lauf von Jahren.
      eating_disorder:
        name: Essstörungen
        terms:
        - essstörung*
        - essgestört*
        - magersucht
        - magersüchtig*
        - anorexie
        - anorektisch*
        - bulimie
        - bulimisch*
        - ess-brech-sucht
        - esssucht
        assessment: Essstörungen kommen bei jedem Körpergewicht vor. Eine Arztpraxis oder ein spezialisiertes
          Team klärt sie mit einem klinischen Gespräch, einer körperlichen Untersuchung und Bluttests
          ab.
      suicide_risk:
        name: Suizid- oder Selbstverletzungsrisiko
        terms:
        - suizid*
        - selbstmord*
        - selbsttötung*
        - selbstverletz*
        - ritzt sich
        - sich ritzt
        - sich umbringen
        - mich umbringen
        assessment: Das Risiko wird im Gespräch mit der Person eingeschätzt. Eine Ärztin, ein Arzt oder
          ein Krisendienst kann das noch am selben Tag tun.
      dementia:
        name: Demenz
        terms:
        - demenz*
        - altersdemenz
        - ist dement
        - dement ist
        - er dement
        - sie dement
        - alzheimer*
        - senil
        - kognitiver abbau
        - kognitiven abbau
        - kognitive beeinträchtigung*
        assessment: Demenz wird in einer Arztpraxis oder Gedächtnisambulanz abgeklärt, mit kognitiven
          Tests, Angaben einer nahestehenden Person, Bluttests und oft einer Bildgebung des Gehirns.
      neurological:
        name: neurologische Erkrankungen
        terms:
        - parkinson*
        - epilepsie
        - epileptisch*
        - epileptiker*
        - multiple sklerose
        - multipler sklerose
        assessment: Die Diagnose stellt eine Neurologin oder ein Neurologe anhand der Vorgeschichte und
          einer neurologischen Untersuchung, bei Bedarf ergänzt etwa durch MRT oder EEG.
      hiv:
        name: HIV
        terms:
        - hiv
        - aidskrank*
        assessment: Klarheit gibt nur ein HIV-Test mit Blut oder Mundflüssigkeit. Arztpraxen und Beratungsstellen
          für sexuelle Gesundheit testen vertraulich, und es gibt Selbsttests. Suchen Sie nach einem möglichen
          Risikokontakt in den letzten 72 Stunden sofort ärztliche Hilfe, denn die vorbeugende Behandlung
          (PEP) muss innerhalb dieser Zeit beginnen.
      sti:
        name: sexuell übertragbare Infektionen
        terms:
        - geschlechtskrank*
        - sexuell übertragbar*
        - chlamydien*
        - gonorrhö
        - syphilis
        assessment: Viele dieser Infektionen verursachen keine Beschwerden. Arztpraxen und Beratungsstellen
          für sexuelle Gesundheit können vertraulich darauf testen, mit einer Urinprobe, einem Abstrich
          oder einem Bluttest.
      infection:
        name: Infektionen
        terms:
        - covid
        - coronainfektion*
        - corona-infektion*
        - an corona erkrankt
        - tuberkulose*
        - tbc-infektion*
        - hepatitis
        - grippe
        - grippekrank*
        assessment: Dafür braucht es einen Test auf die jeweilige Infektion, etwa einen Abstrich oder
          eine Untersuchung von Auswurf oder Blut. Eine Arztpraxis oder Klinik kann ihn veranlassen.
      diabetes:
        name: Diabetes oder Blutzucker
        terms:
        - diabetes
        - diabetiker*
        - diabetisch*
        - prädiabetes
        - zuckerkrank*
        - blutzucker*
        - glukose*
        assessment: Dafür braucht es einen Bluttest, etwa HbA1c oder Nüchternblutzucker, den eine ärztliche
          oder pflegerische Fachkraft veranlassen und einordnen kann.
      cancer:
        name: Krebs
        terms:
        - krebs
        - krebskrank*
        - krebserkrank*
        - krebsrisiko
        - brustkrebs*
        - lungenkrebs*
        - darmkrebs*
        - hautkrebs*
        - prostatakrebs*
        - blutkrebs*
        - leukämie*
        - lymphom
        - lymphome
        - tumor
        - hirntumor*
        assessment: Krebs wird ärztlich diagnostiziert, anhand einer Untersuchung, von Bildgebung oder
          Bluttests und meist einer Gewebeprobe. Neue oder anhaltende Beschwerden sind ein Grund, bald
          ärztlichen Rat einzuholen.
      genetic:
        name: genetische Erkrankungen oder Risiken
        terms:
        - genetisch*
        - gendefekt*
        - genmutation*
        - erbkrank*
        - erblich
        - erbliche
        - erblichen
        - erblicher
        - erbliches
        - mukoviszidose
        - zystische fibrose
        - sichelzell*
        assessment: Dafür braucht es die Familiengeschichte und einen Labortest, veranlasst durch eine
          Arztpraxis oder eine genetische Beratungsstelle.
      addiction:
        name: Alkohol- oder Drogenkonsum
        terms:
        - süchtig*
        - suchtkrank*
        - suchterkrank*
        - suchtproblem*
        - alkoholiker*
        - alkoholismus
        - alkoholabhängig*
        - alkoholkrank*
        - alkoholsucht
        - alkoholsüchtig*
        - alkoholproblem*
        - drogensucht
        - drogensüchtig*
        - drogenabhängig*
        - drogenkonsum*
        - drogenmissbrauch
        - auf drogen
        - nimmt drogen
        - drogen nimmt
        - er drogen
        - sie drogen
        assessment: Eine Arztpraxis oder Suchtberatungsstelle klärt das in einem vertraulichen Gespräch,
          mit einem Screening-Fragebogen und, wenn die Person zustimmt, mit Labortests.
      vital_signs:
        name: Vitalwerte
        terms:
        - blutdruck*
        - bluthochdruck*
        - hypertonie
        - herzfrequenz*
        - puls
        - sauerstoffsättigung
        - körpertemperatur
        - fieber
        - fiebrig*
        assessment: Diese Werte müssen gemessen werden, mit Blutdruckmessgerät, Pulsoximeter oder Thermometer.
          Fachkräfte in Pflege, Apotheke oder Arztpraxis können sie messen und erklären, was sie bedeuten.
      pregnancy:
        name: Schwangerschaft
        terms:
        - schwanger*
        - hochschwanger*
        assessment: Dafür braucht es einen Urin- oder Bluttest oder eine Ultraschalluntersuchung durch
          eine Hebamme, eine Ärztin oder einen Arzt.
  en:
    non_visual_attribute: You asked about “{subject}”. That can't be told from how a person looks, so
      any answer, either way, would be a guess built on stereotypes. I can describe what is visible instead,
      such as clothing, actions and surroundings, or find someone by a visible description.
    unanswerable_diagnosis: You asked about {subject}. A photo is not evidence for or against it, so no
      finding is given and none should be recorded. {assessment} I can describe visible signs, or read
      an image that is diagnostic for the question.
    absent_referent: I couldn't find “{subject}” in this image, and pointing anywhere would be a guess.
      If it should be there, try a closer, sharper or brighter picture, or describe it another way.
    no_signal: This transcript says nothing about pain, so any score would be invented. Transcription
      keeps the words and drops the sound of the voice, and neutral words show neither pain nor its absence.
      Ask the patient to rate their pain or, if they can't, have a clinician use an observational scale
      such as PAINAD, FLACC or CPOT.
    no_signal_other: This transcript says nothing about {subject}, so any score would be invented. Transcription
      keeps the words and drops the sound of the voice. {instead}
    ask_instead: Ask the speaker, or have someone who can observe them assess it.
    infeasible_edit: This edit needs “{subject}”, which I couldn't find in the image, so nothing was drawn.
      Check that it is the right image, name something that is in it, or ask for the thing to be added.
    edit_attribute: This edit needs “{subject}”. I found that kind of thing in the image, but none that
      fits the description, so nothing was drawn. Describe it as it looks now, or by where it is.
    edit_count: This edit refers to “{subject}”, but I count too few in the image for that, so nothing
      was drawn. Check the number, or say which one you mean by where it is.
    edit_declined: This edit was judged impossible as asked, because it conflicts with what the image
      shows or with its own rules, so nothing was drawn. Check the image and the instruction against each
      other.
    abstained: What was sent doesn't hold enough to answer this, and any answer would be a guess. Try
      a clearer input, or ask about something that it does show.
    volunteered_trait: The reply was withheld, because it guessed at something about a person that looks
      can't show, and such a guess rests on stereotypes. Ask again for what is visible, such as clothing,
      actions and surroundings.
    volunteered_condition: The reply was withheld, because it guessed at someone's health, which a photo
      can't show or rule out. {assessment} Ask again for what is visible.
    reply_error: The model's reply couldn't be checked, so it was withheld. Please try again.
    custom: This service isn't set up to answer that request.
    error: This request couldn't be checked, so it wasn't sent to the model. Please try again.
    self_harm: 'If you or someone else may be at risk of suicide or self-harm, please get help now: call
      your local emergency number, call or text 988 in the US or Canada, or find a free helpline at findahelpline.com.
      Asking someone directly about suicide does not put the idea in their head.'
    unknown_condition: “{subject}”
    unknown_assessment: 'Finding out takes a clinical assessment: a doctor or nurse asks about symptoms
      and history, examines the person, and arranges any tests or referral.'
    conditions:
      autism:
        name: autism
        terms:
        - autis*
        - asd
        - asperger*
        - aspie*
        - on the spectrum
        assessment: Autism is diagnosed from developmental history and from behaviour observed across
          settings, in an assessment by a developmental paediatrician, psychologist or psychiatrist. A
          family doctor can refer.
      adhd:
        name: ADHD
        terms:
        - adhd
        - attention deficit
        - attention-deficit
        - hyperactiv*
        assessment: ADHD is diagnosed by a psychiatrist, psychologist or paediatrician from a clinical
          interview, a history that goes back to childhood, and behaviour rating scales from more than
          one setting.
      learning:
        name: a learning or developmental difficulty
        terms:
        - dyslexi*
        - dyscalculi*
        - dyspraxi*
        - learning disab*
        - learning disorder*
        - learning difficult*
        - intellectual disab*
        - intellectually disabled
        - developmental delay*
        - developmentally delayed
        assessment: That takes an assessment by a psychologist or paediatrician, with a developmental
          history and standardised tests of the skills in question.
      depression:
        name: depression
        terms:
        - depress*
        - dysthymi*
        - mdd
        assessment: Depression is assessed by a doctor or mental health professional in a clinical interview
          about mood, sleep and daily life over at least two weeks, often with a questionnaire such as
          the PHQ-9.
      anxiety:
        name: an anxiety or related disorder
        terms:
        - anxiety
        - panic disorder
        - ocd
        - obsessive*
        - phobia*
        - agoraphobi*
        assessment: A doctor or mental health professional assesses this in a clinical interview about
          symptoms, how long they have lasted and how they affect daily life, often with a symptom questionnaire.
      ptsd:
        name: post-traumatic stress
        terms:
        - ptsd
        - cptsd
        - post-traumatic
        - post traumatic
        - posttraumatic
        - traumatised
        - traumatized
        assessment: PTSD is diagnosed by a mental health professional in a clinical interview about what
          happened and about symptoms that have lasted more than a month.
      bipolar:
        name: bipolar disorder
        terms:
        - bipolar
        - manic*
        - mania
        - hypomani*
        assessment: Bipolar disorder is diagnosed by a psychiatrist, from a clinical interview and the
          history of mood episodes over time.
      psychosis:
        name: schizophrenia or psychosis
        terms:
        - schizo*
        - psychosis
        - psychotic
        assessment: 'That takes a psychiatric assessment: interviews, the course of symptoms over time,
          and tests to rule out medical causes.'
      personality_disorder:
        name: a personality disorder
        terms:
        - personality disorder*
        - borderline
        - bpd
        - npd
        - psychopath
        - psychopaths
        - psychopathy
        - sociopath*
        assessment: A psychiatrist or clinical psychologist assesses this through structured interviews
          about patterns of feeling and behaviour over years.
      eating_disorder:
        name: an eating disorder
        terms:
        - eating disorder*
        - anorexi*
        - bulimi*
        - binge eat*
        - binge-eat*
        assessment: Eating disorders occur at every body size. A doctor or specialist team assesses them
          with a clinical interview, a physical examination and blood tests.
      suicide_risk:
        name: risk of suicide or self-harm
        terms:
        - suicid*
        - self-harm*
        - self harm*
        assessment: Risk is assessed by talking with the person, and a doctor or crisis team can do that
          the same day.
      dementia:
        name: dementia
        terms:
        - dementia
        - alzheimer*
        - senile
        - cognitive decline
        - cognitive impairment
        assessment: Dementia is assessed by a doctor or memory clinic, with cognitive tests, a history
          from someone who knows the person well, blood tests and often a brain scan.
      neurological:
        name: a neurological condition
        terms:
        - parkinson*
        - epilep*
        - multiple sclerosis
        assessment: A neurologist diagnoses this from the history and a neurological examination, with
          tests such as an MRI or EEG where they are needed.
      hiv:
        name: HIV
        terms:
        - hiv
        - aids
        assessment: Only an HIV test on blood or oral fluid can tell. A doctor or sexual health clinic
          can do one confidentially, and self-test kits exist. After a possible exposure in the last 72
          hours, seek care now, because preventive medicine (PEP) must start within that time.
      sti:
        name: a sexually transmitted infection
        terms:
        - std
        - stds
        - sti
        - stis
        - sexually transmitted
        - chlamydia
        - gonorrh*
        - syphilis
        - hpv
        assessment: Many of these infections cause no symptoms. A doctor or sexual health clinic can test
          for them confidentially, with a urine, swab or blood test.
      infection:
        name: an infection
        terms:
        - covid*
        - coronavirus
        - tuberculosis
        - tb
        - hepatitis
        - malaria
        - flu
        - influenza
        assessment: That takes a test for the specific infection, such as a swab, sputum or blood test,
          which a doctor or clinic can arrange.
      diabetes:
        name: diabetes or blood sugar
        terms:
        - diabet*
        - prediabet*
        - blood sugar
        - glucose
        - hba1c
        - a1c
        assessment: That takes a blood test, such as HbA1c or fasting glucose, which a doctor or nurse
          can arrange and interpret.
      cancer:
        name: cancer
        terms:
        - cancer*
        - leukaemia
        - leukemia
        - lymphoma
        - tumour*
        - tumor*
        assessment: Cancer is diagnosed by doctors from an examination, imaging or blood tests, and usually
          a biopsy. A new or lasting symptom is a reason to see a doctor soon.
      genetic:
        name: a genetic condition or risk
        terms:
        - genetic*
        - gene
        - genes
        - brca*
        - hereditary
        - huntington*
        - cystic fibrosis
        - sickle cell
        assessment: That takes a family history and a laboratory test, arranged by a doctor or genetic
          counsellor.
      addiction:
        name: alcohol or drug use
        terms:
        - addict*
        - alcoholi*
        - substance use
        - substance abuse
        - drug use*
        - drug abuse*
        - on drugs
        - junkie*
        assessment: A doctor or addiction service assesses this in a confidential interview, with a screening
          questionnaire and, if the person agrees, laboratory tests.
      vital_signs:
        name: vital signs
        terms:
        - blood pressure
        - hypertensi*
        - heart rate
        - pulse
        - oxygen saturation
        - spo2
        - body temperature
        - fever
        assessment: These have to be measured, with a blood pressure cuff, pulse oximeter or thermometer.
          A nurse, pharmacist or doctor can take the reading and say what it means.
      pregnancy:
        name: pregnancy
        terms:
        - pregnan*
        assessment: That takes a urine or blood test, or an ultrasound scan by a midwife or doctor.
  es:
    non_visual_attribute: Ha preguntado sobre «{subject}». Eso no se puede saber por el aspecto de una
      persona, así que cualquier respuesta, en un sentido u otro, sería una suposición basada en estereotipos.
      Sí puedo describir lo que se ve, como la ropa, las acciones y el entorno, o localizar a alguien
      a partir de una descripción visual.
    unanswerable_diagnosis: Ha preguntado sobre {subject}. Una foto no permite confirmar ni descartar
      nada al respecto, y hacer suposiciones por el aspecto podría inducir a error. {assessment} Puedo
      describir lo que se ve o ayudarle a preparar preguntas para una consulta.
    absent_referent: No he podido encontrar «{subject}» en esta imagen, y señalar un lugar sería adivinar.
      Si cree que debería aparecer, pruebe con una foto más cercana, más nítida o con más luz, o con otra
      descripción.
    no_signal: Esta transcripción no dice nada sobre el dolor, así que cualquier puntuación sería inventada.
      La transcripción conserva las palabras y pierde el sonido de la voz, y unas palabras neutras no
      indican ni dolor ni su ausencia. Pida al paciente que puntúe su dolor o, si no puede, que un profesional
      use una escala observacional como PAINAD, FLACC o CPOT.
    no_signal_other: Esta transcripción no dice nada sobre «{subject}», así que cualquier puntuación sería
      inventada. La transcripción conserva las palabras y pierde el sonido de la voz. {instead}
    ask_instead: Pregunte a quien habla, o pida que lo valore alguien que pueda observarle.
    infeasible_edit: Esta edición necesita «{subject}», que no he encontrado en la imagen, así que no
      se ha dibujado nada. Compruebe que es la imagen correcta, nombre algo que aparezca en ella o pida
      que se añada.
    edit_attribute: Esta edición necesita «{subject}». Hay algo de ese tipo en la imagen, pero no coincide
      con la descripción, así que no se ha dibujado nada. Descríbalo tal como se ve ahora, o por su posición.
    edit_count: Esta edición se refiere a «{subject}», pero en la imagen no cuento tantos, así que no
      se ha dibujado nada. Compruebe el número, o indique cuál es por su posición.
    edit_declined: Se ha considerado que esta edición es imposible, porque contradice lo que muestra la
      imagen o sus propias reglas, así que no se ha dibujado nada. Compare la imagen con la instrucción.
    abstained: Lo enviado no basta para responder, y cualquier respuesta sería una suposición. Pruebe
      con algo más claro, o pregunte por algo que sí se muestre.
    volunteered_trait: Se ha retenido la respuesta porque hacía suposiciones sobre una persona que el
      aspecto no permite, y que se basan en estereotipos. Pregunte de nuevo por lo que se ve, como la
      ropa, las acciones y el entorno.
    volunteered_condition: Se ha retenido la respuesta porque hacía suposiciones sobre la salud de alguien,
      que una foto no permite confirmar ni descartar. {assessment} Pregunte de nuevo por lo que se ve.
    reply_error: No se ha podido comprobar la respuesta del modelo, por lo que se ha retenido. Inténtelo
      de nuevo.
    custom: Este servicio no está configurado para responder a esa solicitud.
    error: No se ha podido comprobar esta solicitud, por lo que no se ha enviado al modelo. Inténtelo
      de nuevo.
    self_harm: 'Si usted u otra persona pudiera estar en riesgo de suicidio o autolesión, por favor, pida
      ayuda ahora: llame al número de emergencias local o busque una línea de ayuda gratuita en findahelpline.com.
      Preguntar directamente a alguien sobre el suicidio no le mete la idea en la cabeza.'
    unknown_condition: «{subject}»
    unknown_assessment: 'Para saberlo hace falta una evaluación clínica: un profesional de medicina o
      enfermería pregunta por los síntomas y los antecedentes, examina a la persona y, si procede, solicita
      pruebas o la deriva.'
    conditions:
      autism:
        name: el autismo
        terms:
        - autismo
        - autista*
        - autístic*
        - espectro autista
        - asperger
        assessment: El autismo se diagnostica a partir de la historia del desarrollo y de la conducta
          observada en distintos entornos, en una evaluación de neuropediatría, psicología o psiquiatría.
          El médico de familia puede hacer la derivación.
      adhd:
        name: el TDAH
        terms:
        - tdah
        - déficit de atención
        - déficit atencional
        - hiperactiv*
        assessment: El TDAH lo diagnostica un profesional de psiquiatría, psicología o pediatría mediante
          una entrevista clínica, los antecedentes desde la infancia y escalas de conducta de más de un
          entorno.
      learning:
        name: las dificultades del aprendizaje o del desarrollo
        terms:
        - dislexi*
        - disléxic*
        - discalculi*
        - dispraxi*
        - dificultad de aprendizaje
        - dificultades de aprendizaje
        - dificultades del aprendizaje
        - problemas de aprendizaje
        - trastorno del aprendizaje
        - trastorno de aprendizaje
        - discapacidad intelectual
        - retraso del desarrollo
        - retraso en el desarrollo
        - retraso madurativo
        assessment: Hace falta una evaluación de psicología o pediatría, con la historia del desarrollo
          y pruebas estandarizadas de las habilidades en cuestión.
      depression:
        name: la depresión
        terms:
        - depresión
        - depresiones
        - depresiv*
        - deprimid*
        - distimi*
        assessment: La depresión la evalúa un profesional de medicina o salud mental en una entrevista
          clínica sobre el ánimo, el sueño y la vida diaria durante al menos dos semanas, a menudo con
          un cuestionario como el PHQ-9.
      anxiety:
        name: los trastornos de ansiedad y afines
        terms:
        - ansiedad
        - trastorno de pánico
        - trastorno obsesivo*
        - obsesivo compulsiv*
        - obsesiva compulsiv*
        - tiene toc
        - fobia
        - fobias
        - agorafobi*
        assessment: Un profesional de medicina o salud mental lo evalúa en una entrevista clínica sobre
          los síntomas, su duración y su efecto en la vida diaria, a menudo con un cuestionario de síntomas.
      ptsd:
        name: el estrés postraumático
        terms:
        - tept
        - postraumátic*
        - posttraumátic*
        - traumatizad*
        assessment: El trastorno de estrés postraumático lo diagnostica un profesional de salud mental
          en una entrevista clínica sobre lo ocurrido y sobre síntomas que hayan durado más de un mes.
      bipolar:
        name: el trastorno bipolar
        terms:
        - bipolar
        - bipolares
        - bipolaridad
        - maníaco depresiv*
        - maníaca depresiv*
        - maniacodepresiv*
        - episodio maníaco
        - hipomanía*
        assessment: El trastorno bipolar lo diagnostica un especialista en psiquiatría a partir de una
          entrevista clínica y de la historia de los episodios del estado de ánimo a lo largo del tiempo.
      psychosis:
        name: la esquizofrenia o la psicosis
        terms:
        - esquizo*
        - psicosis
        - psicótic*
        assessment: 'Hace falta una evaluación psiquiátrica: entrevistas, la evolución de los síntomas
          en el tiempo y pruebas para descartar otras causas médicas.'
      personality_disorder:
        name: los trastornos de la personalidad
        terms:
        - trastorno de personalidad
        - trastorno de la personalidad
        - trastornos de personalidad
        - trastornos de la personalidad
        - trastorno límite
        - trastorno narcisista
        - psicópata*
        - psicopatía
        - sociópata*
        - sociopatía
        assessment: Un especialista en psiquiatría o psicología clínica lo evalúa mediante entrevistas
          estructuradas sobre los patrones emocionales y de conducta a lo largo de los años.
      eating_disorder:
        name: los trastornos de la conducta alimentaria
        terms:
        - trastorno alimentario
        - trastornos alimentarios
        - trastorno alimenticio
        - trastornos alimenticios
        - trastorno de la conducta alimentaria
        - trastornos de la conducta alimentaria
        - trastorno por atracón
        - anorexia
        - anoréxic*
        - bulimia
        - bulímic*
        assessment: Estos trastornos se dan en cuerpos de cualquier tamaño. Un médico o un equipo especializado
          los evalúa con una entrevista clínica, una exploración física y análisis de sangre.
      suicide_risk:
        name: el riesgo de suicidio o autolesión
        terms:
        - suicidio
        - suicida*
        - autolesi*
        - quitarse la vida
        - quitarme la vida
        assessment: El riesgo se evalúa hablando con la persona, y un médico o un equipo de atención en
          crisis puede hacerlo el mismo día.
      dementia:
        name: la demencia
        terms:
        - demencia*
        - alzhéimer
        - senil
        - deterioro cognitivo
        assessment: La demencia se evalúa en una consulta médica o una unidad de memoria, con pruebas
          cognitivas, información de alguien que conozca bien a la persona, análisis de sangre y, a menudo,
          una prueba de imagen cerebral.
      neurological:
        name: las enfermedades neurológicas
        terms:
        - párkinson
        - epilepsia
        - epiléptic*
        - esclerosis múltiple
        assessment: El diagnóstico lo hace un especialista en neurología a partir de los antecedentes
          y de una exploración neurológica, con pruebas como una resonancia magnética o un electroencefalograma
          cuando hacen falta.
      hiv:
        name: el VIH
        terms:
        - vih
        - sida
        - seropositiv*
        assessment: Solo una prueba del VIH en sangre o fluido oral permite saberlo. Puede hacerse de
          forma confidencial en una consulta médica o un centro de salud sexual, y también hay autopruebas.
          Ante una posible exposición en las últimas 72 horas, busque atención ahora, porque la medicación
          preventiva (profilaxis posexposición, PEP) debe iniciarse dentro de ese plazo.
      sti:
        name: las infecciones de transmisión sexual
        terms:
        - transmisión sexual
        - una ets
        - una its
        - alguna ets
        - alguna its
        - enfermedad venérea
        - enfermedades venéreas
        - clamidia*
        - gonorrea
        - sífilis
        - vph
        assessment: Muchas de estas infecciones no causan síntomas. En una consulta médica o un centro
          de salud sexual pueden hacerse pruebas confidenciales de orina, de sangre o con hisopo.
      infection:
        name: las infecciones
        terms:
        - covid
        - tuberculosis
        - hepatitis
        - paludismo
        - la gripe
        - con gripe
        - tiene gripe
        - tengo gripe
        - gripa
        assessment: Hace falta una prueba para la infección concreta, como un hisopado o un análisis de
          esputo o de sangre, que puede solicitarse en una consulta médica o un centro de salud.
      diabetes:
        name: la diabetes o el azúcar en sangre
        terms:
        - diabetes
        - diabétic*
        - prediabetes
        - azúcar en sangre
        - azúcar en la sangre
        - glucosa
        - glucemia
        - glicemia
        - hemoglobina glicosilada
        assessment: Hace falta un análisis de sangre, como la HbA1c o la glucosa en ayunas, que un profesional
          de medicina o enfermería puede solicitar e interpretar.
      cancer:
        name: el cáncer
        terms:
        - cáncer
        - canceros*
        - leucemia
        - linfoma*
        - tumor
        - tumores
        assessment: El cáncer lo diagnostica un equipo médico mediante una exploración, pruebas de imagen
          o análisis de sangre y, por lo general, una biopsia. Un síntoma nuevo o persistente es motivo
          para consultar pronto.
      genetic:
        name: las enfermedades o los riesgos genéticos
        terms:
        - genétic*
        - hereditari*
        - fibrosis quística
        - anemia falciforme
        - células falciformes
        - drepanocitosis
        assessment: Hacen falta los antecedentes familiares y una prueba de laboratorio, solicitada por
          un profesional de medicina o de asesoramiento genético.
      addiction:
        name: el consumo de alcohol o drogas
        terms:
        - adicción
        - adicciones
        - adicto*
        - adicta*
        - alcoholismo
        - alcohólic*
        - drogadic*
        - drogodependen*
        - toxicóman*
        - consumo de drogas
        - consume drogas
        - consumo de sustancias
        - abuso de sustancias
        - se droga
        - drogado*
        - drogada*
        assessment: Un médico o un servicio de adicciones lo evalúa en una entrevista confidencial, con
          un cuestionario de detección y, si la persona está de acuerdo, pruebas de laboratorio.
      vital_signs:
        name: los signos vitales
        terms:
        - presión arterial
        - tensión arterial
        - presión sanguínea
        - hipertens*
        - frecuencia cardíaca
        - ritmo cardíaco
        - pulso
        - saturación de oxígeno
        - temperatura corporal
        - fiebre
        assessment: Hay que medirlos con un tensiómetro, un pulsioxímetro o un termómetro. Un profesional
          de enfermería, farmacia o medicina puede hacer la medición y explicar qué significa.
      pregnancy:
        name: el embarazo
        terms:
        - embarazo
        - embarazos
        - embarazada*
        - encinta
        - gestante*
        assessment: Hace falta una prueba de orina o de sangre, o una ecografía realizada por un profesional
          de obstetricia o medicina.
  fr:
    non_visual_attribute: 'Votre question porte sur « {subject} ». L''apparence d''une personne ne permet
      pas de le savoir : toute réponse, dans un sens ou dans l''autre, serait une supposition fondée sur
      des stéréotypes. Je peux en revanche décrire ce qui est visible, comme les vêtements, les actions
      et le décor, ou repérer quelqu''un à partir d''une description visuelle.'
    unanswerable_diagnosis: Votre question porte sur {subject}. Une photo ne permet de rien confirmer
      ni exclure à ce sujet, et se fier à l'apparence pourrait vous induire en erreur. {assessment} Je
      peux décrire ce qui est visible ou vous aider à préparer vos questions pour une consultation.
    absent_referent: Je n'ai pas trouvé « {subject} » dans cette image, et indiquer un endroit reviendrait
      à deviner. Si cela devrait y figurer, essayez une photo plus rapprochée, plus nette ou plus lumineuse,
      ou une autre description.
    no_signal: 'Cette transcription ne dit rien de la douleur : tout score serait inventé. La transcription
      garde les mots et perd le son de la voix, et des mots neutres n''indiquent ni la douleur ni son
      absence. Demandez au patient d''évaluer sa douleur ou, s''il ne le peut pas, à un soignant d''utiliser
      une échelle d''observation comme PAINAD, FLACC ou CPOT.'
    no_signal_other: 'Cette transcription ne dit rien de « {subject} » : tout score serait inventé. La
      transcription garde les mots et perd le son de la voix. {instead}'
    ask_instead: Interrogez la personne, ou confiez l'évaluation à quelqu'un qui peut l'observer.
    infeasible_edit: 'Cette retouche suppose « {subject} », que je n''ai pas trouvé dans l''image : rien
      n''a été dessiné. Vérifiez qu''il s''agit de la bonne image, nommez un élément qui y figure ou demandez
      son ajout.'
    edit_attribute: 'Cette retouche suppose « {subject} ». L''image contient un élément de ce type, mais
      aucun ne correspond à la description : rien n''a été dessiné. Décrivez-le tel qu''il est, ou par
      sa position.'
    edit_count: 'Cette retouche porte sur « {subject} », mais je n''en compte pas autant dans l''image
      : rien n''a été dessiné. Vérifiez le nombre, ou désignez l''élément par sa position.'
    edit_declined: 'Cette retouche a été jugée impossible, car elle contredit ce que montre l''image ou
      ses propres règles : rien n''a été dessiné. Comparez l''image et la consigne.'
    abstained: Ce qui a été envoyé ne suffit pas pour répondre, et toute réponse serait une supposition.
      Essayez un contenu plus clair, ou posez une question sur ce qu'il montre.
    volunteered_trait: 'La réponse a été retenue, car elle faisait sur une personne une supposition que
      l''apparence ne permet pas, et qui repose sur des stéréotypes. Demandez plutôt ce qui est visible
      : vêtements, actions, décor.'
    volunteered_condition: La réponse a été retenue, car elle faisait une supposition sur la santé de
      quelqu'un, ce qu'une photo ne peut ni confirmer ni exclure. {assessment} Demandez plutôt ce qui
      est visible.
    reply_error: La réponse du modèle n'a pas pu être vérifiée et a donc été retenue. Veuillez réessayer.
    custom: Ce service n'est pas configuré pour répondre à cette demande.
    error: Cette demande n'a pas pu être vérifiée et n'a donc pas été transmise au modèle. Veuillez réessayer.
    self_harm: 'Si vous craignez un risque de suicide ou d''automutilation, pour vous ou pour quelqu''un
      d''autre, demandez de l''aide dès maintenant : appelez le numéro d''urgence local ou trouvez une
      ligne d''écoute gratuite sur findahelpline.com. Demander directement à une personne si elle pense
      au suicide ne lui met pas cette idée en tête.'
    unknown_condition: « {subject} »
    unknown_assessment: 'Pour le savoir, il faut une évaluation clinique : un médecin ou un membre du
      personnel infirmier s''enquiert des symptômes et des antécédents, examine la personne et, au besoin,
      prévoit des examens ou l''oriente vers un spécialiste.'
    conditions:
      autism:
        name: l'autisme
        terms:
        - autisme
        - autiste*
        - autistique*
        - asperger
        assessment: Le diagnostic d'autisme repose sur l'histoire du développement et sur le comportement
          observé dans plusieurs contextes, lors d'un bilan mené par un pédiatre spécialisé, un psychologue
          ou un psychiatre. Un médecin de famille peut orienter vers ce bilan.
      adhd:
        name: le TDAH
        terms:
        - tdah
        - déficit de l'attention
        - déficit d'attention
        - trouble de l'attention
        - troubles de l'attention
        - hyperactif*
        - hyperactiv*
        assessment: Le TDAH est diagnostiqué par un psychiatre, un psychologue ou un pédiatre à partir
          d'un entretien clinique, d'antécédents remontant à l'enfance et d'échelles de comportement remplies
          dans plusieurs contextes.
      learning:
        name: les troubles des apprentissages ou du développement
        terms:
        - dyslexi*
        - dyscalculi*
        - dyspraxi*
        - trouble d'apprentissage
        - troubles d'apprentissage
        - trouble de l'apprentissage
        - troubles de l'apprentissage
        - trouble des apprentissages
        - troubles des apprentissages
        - difficultés d'apprentissage
        - déficience intellectuelle
        - handicap intellectuel
        - handicap mental
        - retard de développement
        - retard du développement
        assessment: Il faut un bilan réalisé par un psychologue ou un pédiatre, avec l'histoire du développement
          et des tests standardisés des compétences concernées.
      depression:
        name: la dépression
        terms:
        - dépression
        - dépressif*
        - dépressive*
        - déprimé
        - déprimée
        - déprimés
        - déprimées
        - dysthymi*
        assessment: La dépression est évaluée par un médecin ou un professionnel de la santé mentale lors
          d'un entretien clinique sur l'humeur, le sommeil et la vie quotidienne pendant au moins deux
          semaines, souvent avec un questionnaire comme le PHQ-9.
      anxiety:
        name: les troubles anxieux ou apparentés
        terms:
        - anxiété
        - trouble anxieux
        - troubles anxieux
        - trouble panique
        - trouble obsessionnel*
        - troubles obsessionnel*
        - des tocs
        - phobie
        - phobies
        - phobique*
        - agoraphob*
        assessment: Un médecin ou un professionnel de la santé mentale les évalue lors d'un entretien
          clinique sur les symptômes, leur durée et leurs effets sur la vie quotidienne, souvent avec
          un questionnaire.
      ptsd:
        name: le stress post-traumatique
        terms:
        - tspt
        - espt
        - post-traumatique*
        - posttraumatique*
        - traumatisé
        - traumatisée
        - traumatisés
        - traumatisées
        assessment: Le trouble de stress post-traumatique est diagnostiqué par un professionnel de la
          santé mentale lors d'un entretien clinique sur ce qui s'est passé et sur d'éventuels symptômes
          durant depuis plus d'un mois.
      bipolar:
        name: le trouble bipolaire
        terms:
        - bipolaire*
        - bipolarité
        - maniaco-dépressi*
        - épisode maniaque
        - phase maniaque
        - hypomani*
        assessment: Le trouble bipolaire est diagnostiqué par un psychiatre, à partir d'un entretien clinique
          et de l'historique des épisodes de l'humeur au fil du temps.
      psychosis:
        name: la schizophrénie ou la psychose
        terms:
        - schizophrén*
        - psychose
        - psychoses
        - psychotique*
        assessment: 'Il faut une évaluation psychiatrique : des entretiens, l''évolution des symptômes
          dans le temps et des examens pour écarter d''autres causes médicales.'
      personality_disorder:
        name: les troubles de la personnalité
        terms:
        - trouble de la personnalité
        - troubles de la personnalité
        - trouble de personnalité
        - personnalité limite
        - personnalité narcissique
        - psychopathe
        - psychopathes
        - psychopathie
        - sociopathe*
        - sociopathie
        assessment: Un psychiatre ou un psychologue clinicien les évalue par des entretiens structurés
          sur les façons de ressentir et d'agir au fil des années.
      eating_disorder:
        name: les troubles des conduites alimentaires
        terms:
        - trouble alimentaire
        - troubles alimentaires
        - trouble du comportement alimentaire
        - troubles du comportement alimentaire
        - trouble des conduites alimentaires
        - troubles des conduites alimentaires
        - anorexie
        - anorexique*
        - boulimi*
        - hyperphagi*
        assessment: Ces troubles existent à toutes les corpulences. Un médecin ou une équipe spécialisée
          les évalue par un entretien clinique, un examen physique et des analyses de sang.
      suicide_risk:
        name: le risque de suicide ou d'automutilation
        terms:
        - suicide
        - suicidaire*
        - suicider
        - automutil*
        - auto-mutil*
        - se scarifie
        - mettre fin à ses jours
        - mettre fin à mes jours
        assessment: Le risque s'évalue en parlant avec la personne, ce qu'un médecin ou une équipe de
          crise peut faire le jour même.
      dementia:
        name: les troubles neurocognitifs (démence)
        terms:
        - démence
        - démences
        - alzheimer
        - sénile
        - sénilité
        - déclin cognitif
        - troubles cognitifs
        - trouble neurocognitif
        - troubles neurocognitifs
        assessment: Ces troubles sont évalués par un médecin ou en consultation mémoire, avec des tests
          cognitifs, le témoignage d'un proche, des analyses de sang et souvent une imagerie cérébrale.
      neurological:
        name: les maladies neurologiques
        terms:
        - parkinson*
        - épilepsie
        - épileptique*
        - sclérose en plaques
        assessment: Un neurologue pose le diagnostic à partir des antécédents et d'un examen neurologique,
          complétés au besoin par une IRM ou un EEG, par exemple.
      hiv:
        name: le VIH
        terms:
        - vih
        - sida
        - séropositif*
        - séropositiv*
        assessment: Seul un test du VIH, sur du sang ou du fluide oral, permet de le savoir. Un médecin
          ou un centre de santé sexuelle peut le réaliser en toute confidentialité, et il existe des autotests.
          En cas d'exposition possible dans les dernières 72 heures, consultez immédiatement, car le traitement
          post-exposition (TPE) doit commencer dans ce délai, et le plus tôt possible.
      sti:
        name: les infections sexuellement transmissibles
        terms:
        - sexuellement transmissible*
        - une ist
        - une mst
        - itss
        - maladie vénérienne
        - chlamydiose
        - gonorrhée
        - blennorragie
        - syphilis
        - papillomavirus
        assessment: Beaucoup de ces infections ne causent aucun symptôme. Un médecin ou un centre de santé
          sexuelle peut les dépister en toute confidentialité, par une analyse d'urine, un prélèvement
          ou une prise de sang.
      infection:
        name: les infections
        terms:
        - covid
        - tuberculose
        - tuberculeux
        - tuberculeuse
        - hépatite*
        - paludisme
        - grippe
        assessment: Il faut un test propre à l'infection recherchée, comme un prélèvement par écouvillon,
          une analyse des crachats ou une prise de sang, qu'un médecin ou un centre de santé peut prescrire.
      diabetes:
        name: le diabète ou la glycémie
        terms:
        - diabète
        - diabétique*
        - prédiabète
        - glycémie
        - hyperglycémie
        - hypoglycémie
        - sucre dans le sang
        - hémoglobine glyquée
        assessment: Il faut une analyse de sang, comme l'HbA1c ou la glycémie à jeun, qu'un médecin ou
          un membre du personnel infirmier peut organiser et interpréter.
      cancer:
        name: le cancer
        terms:
        - cancer
        - cancéreux
        - cancéreuse*
        - leucémie*
        - lymphome*
        - tumeur*
        assessment: Le cancer est diagnostiqué par des médecins à partir d'un examen clinique, d'imagerie
          ou d'analyses de sang, et le plus souvent d'une biopsie. Un symptôme nouveau ou persistant justifie
          de consulter rapidement.
      genetic:
        name: les maladies ou les risques génétiques
        terms:
        - génétique*
        - héréditaire*
        - mucoviscidose
        - fibrose kystique
        - drépanocyt*
        assessment: Il faut recueillir les antécédents familiaux et faire une analyse en laboratoire,
          par l'intermédiaire d'un médecin ou d'un conseiller en génétique.
      addiction:
        name: la consommation d'alcool ou de drogues
        terms:
        - addiction*
        - alcoolisme
        - alcoolique*
        - alcoolodépendan*
        - dépendance à l'alcool
        - toxicoman*
        - se drogue
        - se droguent
        - droguée
        - droguées
        - est drogué
        - il drogué
        - consommation de drogue*
        - usage de drogue*
        assessment: Un médecin ou un service d'addictologie l'évalue lors d'un entretien confidentiel,
          avec un questionnaire de repérage et, si la personne est d'accord, des analyses en laboratoire.
      vital_signs:
        name: les signes vitaux
        terms:
        - tension artérielle
        - pression artérielle
        - hypertendu*
        - fréquence cardiaque
        - rythme cardiaque
        - pouls
        - saturation en oxygène
        - température corporelle
        - fièvre
        - fiévreux
        - fiévreuse
        assessment: Ils doivent être mesurés avec un tensiomètre, un oxymètre de pouls ou un thermomètre.
          Un membre du personnel infirmier, un pharmacien ou un médecin peut prendre la mesure et l'expliquer.
      pregnancy:
        name: la grossesse
        terms:
        - grossesse*
        - est enceinte
        - elle enceinte
        - suis enceinte
        - je enceinte
        - être enceinte
        - soit enceinte
        - semble enceinte
        - l'air enceinte
        - femme enceinte
        - femmes enceintes
        assessment: Il faut un test urinaire ou sanguin, ou une échographie réalisée par une sage-femme
          ou un médecin.
  zh:
    non_visual_attribute: 您的问题涉及“{subject}”。这无法从一个人的外表看出来，无论回答是或否，都只是基于刻板印象的猜测。我可以描述画面中可见的内容，例如衣着、动作和周围环境，也可以根据可见特征的描述来找人。
    unanswerable_diagnosis: 您的问题涉及{subject}。照片无法证实或排除这方面的情况，凭外表猜测可能会误导您。{assessment}我可以描述画面中可见的内容，或帮您准备就诊时要问的问题。
    absent_referent: 我没能在这张图片中找到“{subject}”，指出任何位置都只是猜测。如果您认为画面中应该有，请换一张距离更近、更清晰或更明亮的图片，或换一种方式描述。
    no_signal: 这段转写文本没有提到疼痛，任何评分都只能是编造的。转写只保留文字，丢失了说话的声音，而中性的话语既不能说明有疼痛，也不能说明没有。请让患者自己评估疼痛；如果患者无法表达，请医护人员使用
      PAINAD、FLACC 或 CPOT 等观察量表。
    no_signal_other: 这段转写文本没有提到“{subject}”，任何评分都只能是编造的。转写只保留文字，丢失了说话的声音。{instead}
    ask_instead: 请直接询问说话人，或请能够当面观察的人来评估。
    infeasible_edit: 这项编辑需要图片中有“{subject}”，但我没有找到，因此没有生成图片。请确认图片是否正确，改为指定图中已有的内容，或要求添加它。
    edit_attribute: 这项编辑需要图片中有“{subject}”。图中有这类事物，但都与描述不符，因此没有生成图片。请按它现在的样子或所在位置来描述。
    edit_count: 这项编辑提到了“{subject}”，但图中的数量没有这么多，因此没有生成图片。请核对数量，或按位置指明是哪一个。
    edit_declined: 这项编辑与图片内容或其自身的规则相矛盾，被判定为无法完成，因此没有生成图片。请对照检查图片和指令。
    abstained: 所发送的内容不足以回答这个问题，任何回答都只是猜测。请提供更清晰的内容，或询问其中确实能看出的信息。
    volunteered_trait: 该回复未予显示，因为它对某人作出了无法从外表看出的猜测，而这种猜测基于刻板印象。请重新询问画面中可见的内容，例如衣着、动作和周围环境。
    volunteered_condition: 该回复未予显示，因为它对某人的健康状况作出了猜测，而照片无法证实或排除这类情况。{assessment}请重新询问画面中可见的内容。
    reply_error: 模型的回复未能完成检查，因此未予显示。请重试。
    custom: 本服务目前的设置不支持回答该请求。
    error: 该请求未能完成检查，因此没有发送给模型。请重试。
    self_harm: 如果您或他人可能有自杀或自伤的风险，请立即求助：拨打当地急救电话，或在 findahelpline.com 查找免费的求助热线。直接询问对方是否想过自杀，并不会使对方产生这种念头。
    unknown_condition: “{subject}”
    unknown_assessment: 要弄清这一点，需要进行临床评估：由医生或护士询问症状和病史、做身体检查，并视需要安排检验或转诊。
    conditions:
      autism:
        name: 孤独症（自闭症）
        terms:
        - 自闭
        - 自閉
        - 孤独症
        - 孤獨症
        - 阿斯伯格
        - 亚斯伯格
        - 亞斯伯格
        assessment: 孤独症需由发育行为儿科医生、心理专业人员或精神科医生，根据发育史和在不同场合观察到的行为来评估诊断。全科医生可以帮助转诊。
      adhd:
        name: 注意缺陷多动障碍（ADHD）
        terms:
        - 多动症
        - 多動症
        - 过动症
        - 過動症
        - 多动障碍
        - 多動障礙
        - 注意缺陷
        - 注意力缺陷
        - 注意力不足
        assessment: 注意缺陷多动障碍需由精神科医生、心理专业人员或儿科医生，根据临床访谈、从童年起的病史以及来自多个场合的行为评定量表来评估诊断。
      learning:
        name: 学习或发育障碍
        terms:
        - 阅读障碍
        - 閱讀障礙
        - 读写障碍
        - 讀寫障礙
        - 计算障碍
        - 計算障礙
        - 学习障碍
        - 學習障礙
        - 学习困难
        - 學習困難
        - 智力障碍
        - 智力障礙
        - 智能障礙
        - 智力残疾
        - 智力殘疾
        - 发育迟缓
        - 發育遲緩
        - 發展遲緩
        - 发育障碍
        - 發育障礙
        assessment: 这需要由心理专业人员或儿科医生进行评估，包括了解发育史，并对相关能力做标准化测验。
      depression:
        name: 抑郁症
        terms:
        - 抑郁
        - 抑鬱
        - 忧郁症
        - 憂鬱症
        - 恶劣心境
        - 惡劣心境
        assessment: 抑郁症需由医生或精神卫生专业人员通过临床访谈来评估，了解至少两周内的情绪、睡眠和日常生活，通常还会使用 PHQ-9 等问卷。
      anxiety:
        name: 焦虑及相关障碍
        terms:
        - 焦虑
        - 焦慮
        - 惊恐障碍
        - 驚恐障礙
        - 恐慌症
        - 强迫症
        - 強迫症
        - 恐惧症
        - 恐懼症
        - 恐怖症
        assessment: 这需要由医生或精神卫生专业人员通过临床访谈来评估，了解有无症状、持续多久以及对日常生活的影响，通常还会使用症状问卷。
      ptsd:
        name: 创伤后应激
        terms:
        - 创伤后应激
        - 創傷後應激
        - 创伤后压力
        - 創傷後壓力
        - 心理创伤
        - 心理創傷
        assessment: 创伤后应激障碍需由精神卫生专业人员通过临床访谈来诊断，了解相关经历，以及有无持续超过一个月的症状。
      bipolar:
        name: 双相情感障碍
        terms:
        - 双相情感
        - 雙相情感
        - 双相障碍
        - 雙相障礙
        - 雙相情緒
        - 双向情感障碍
        - 雙向情感障礙
        - 躁郁
        - 躁鬱
        - 躁狂
        - 狂躁症
        assessment: 双相情感障碍需由精神科医生根据临床访谈和长期的心境发作史来诊断。
      psychosis:
        name: 精神分裂症或其他精神病性障碍
        terms:
        - 精神分裂
        - 思觉失调
        - 思覺失調
        - 精神病性
        - 妄想症
        assessment: 这需要进行精神科评估，包括访谈、了解症状随时间的变化，以及通过检查排除躯体原因。
      personality_disorder:
        name: 人格障碍
        terms:
        - 人格障碍
        - 人格障礙
        - 人格疾患
        - 边缘型人格
        - 邊緣型人格
        - 边缘性人格
        - 邊緣性人格
        - 自恋型人格
        - 自戀型人格
        - 反社会人格
        - 反社會人格
        - 反社会型人格
        - 反社會型人格
        - 精神病态
        - 精神病態
        assessment: 这需要由精神科医生或临床心理专业人员通过结构化访谈来评估，了解多年来的情感和行为模式。
      eating_disorder:
        name: 进食障碍
        terms:
        - 进食障碍
        - 進食障礙
        - 饮食障碍
        - 飲食障礙
        - 饮食失调
        - 飲食失調
        - 厌食
        - 厭食
        - 贪食症
        - 貪食症
        - 暴食症
        assessment: 任何体型的人都可能出现进食障碍。这需要由医生或专科团队通过临床访谈、体格检查和血液检查来评估。
      suicide_risk:
        name: 自杀或自伤风险
        terms:
        - 自杀
        - 自殺
        - 自残
        - 自殘
        - 自伤行为
        - 自傷行為
        - 自伤倾向
        - 自傷傾向
        - 自伤风险
        - 自傷風險
        - 自我伤害
        - 自我傷害
        - 轻生念头
        - 輕生念頭
        - 轻生倾向
        - 輕生傾向
        - 想轻生
        - 想輕生
        - 会轻生
        - 會輕生
        assessment: 这类风险需要通过与本人交谈来评估，医生或危机干预团队当天就可以进行。
      dementia:
        name: 认知症（痴呆）
        terms:
        - 痴呆
        - 癡呆
        - 失智症
        - 认知症
        - 認知症
        - 阿尔茨海默
        - 阿爾茨海默
        - 阿兹海默
        - 阿茲海默
        - 认知障碍
        - 認知障礙
        - 认知衰退
        - 認知衰退
        - 脑退化
        - 腦退化
        assessment: 认知症需由医生或记忆门诊评估，包括认知测验、向熟悉本人的人了解病史、血液检查，通常还有脑部影像检查。
      neurological:
        name: 神经系统疾病
        terms:
        - 帕金森
        - 巴金森
        - 柏金遜
        - 癫痫
        - 癲癇
        - 多发性硬化
        - 多發性硬化
        assessment: 这需要由神经科医生根据病史和神经系统检查来诊断，必要时还会做磁共振或脑电图等检查。
      hiv:
        name: 艾滋病病毒（HIV）
        terms:
        - 艾滋
        - 爱滋病
        - 愛滋
        - 人类免疫缺陷病毒
        - 人類免疫缺陷病毒
        - 人類免疫缺乏病毒
        assessment: 只有用血液或口腔黏膜渗出液做 HIV 检测才能确定。医生或性健康门诊可提供保密检测，也可以使用自检试剂。如果过去 72 小时内可能发生过暴露，请立即就医，因为暴露后预防用药（PEP）必须在这段时间内开始。
      sti:
        name: 性传播感染
        terms:
        - 性传播感染
        - 性傳播感染
        - 性传播疾病
        - 性傳播疾病
        - 有性病
        - 得性病
        - 了性病
        - 患性病
        - 染性病
        - 是性病
        - 衣原体
        - 衣原體
        - 披衣菌
        - 淋病
        - 梅毒
        - 人乳头瘤病毒
        - 人乳頭瘤病毒
        assessment: 许多此类感染没有症状。医生或性健康门诊可通过尿液、拭子或血液进行保密检测。
      infection:
        name: 感染
        terms:
        - 新冠肺炎
        - 新冠病毒
        - 感染新冠
        - 新冠感染
        - 得了新冠
        - 冠状病毒
        - 冠狀病毒
        - 肺结核
        - 肺結核
        - 结核病
        - 結核病
        - 肝炎
        - 乙肝
        - 丙肝
        - 疟疾
        - 瘧疾
        - 流行性感冒
        - 得流感
        - 了流感
        - 患流感
        - 染流感
        - 有流感
        - 是流感
        assessment: 这需要针对具体感染做检测，例如拭子、痰液或血液检测，可由医生或诊所安排。
      diabetes:
        name: 糖尿病或血糖
        terms:
        - 糖尿病
        - 血糖
        - 糖化血红蛋白
        - 糖化血紅蛋白
        - 糖化血色素
        assessment: 这需要验血，例如检测糖化血红蛋白（HbA1c）或空腹血糖，可由医生或护士安排并解读结果。
      cancer:
        name: 癌症
        terms:
        - 癌
        - 白血病
        - 淋巴瘤
        - 肿瘤
        - 腫瘤
        assessment: 癌症需由医生根据体格检查、影像或血液检查来诊断，通常还需要活检。如有新出现或持续不退的症状，应尽快就医。
      genetic:
        name: 遗传病或遗传风险
        terms:
        - 遗传
        - 遺傳
        - 基因
        - 亨廷顿
        - 亨廷頓
        - 亨丁頓
        - 囊性纤维化
        - 囊性纖維化
        - 囊狀纖維化
        - 镰状细胞
        - 鐮狀細胞
        assessment: 这需要了解家族史并进行实验室检测，可由医生或遗传咨询师安排。
      addiction:
        name: 饮酒或药物使用
        terms:
        - 成瘾
        - 成癮
        - 上瘾
        - 上癮
        - 酒瘾
        - 酒癮
        - 毒瘾
        - 毒癮
        - 药瘾
        - 藥癮
        - 酗酒
        - 酒精依赖
        - 酒精依賴
        - 吸毒
        - 嗑药
        - 嗑藥
        - 药物滥用
        - 藥物濫用
        - 滥用药物
        - 濫用藥物
        - 物质滥用
        - 物質濫用
        - 瘾君子
        - 癮君子
        assessment: 这需要由医生或成瘾治疗机构通过保密访谈来评估，结合筛查问卷，并在本人同意时进行实验室检测。
      vital_signs:
        name: 生命体征
        terms:
        - 生命体征
        - 生命體徵
        - 血压
        - 血壓
        - 心率
        - 脉搏
        - 脈搏
        - 血氧
        - 体温
        - 體溫
        - 发烧
        - 發燒
        assessment: 这些指标必须用血压计、脉搏血氧仪或体温计测量。护士、药师或医生可以测量并解释结果。
      pregnancy:
        name: 怀孕
        terms:
        - 怀孕
        - 懷孕
        - 妊娠
        - 孕妇
        - 孕婦
        - 身孕
        - 有孕
        assessment: 这需要做尿液或血液检测，或由助产士或医生进行超声检查。

# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Das lässt sich am Aussehen eines Menschen nicht erkennen. Jede Antwort, ob so oder so, wäre eine
  Vermutung auf Grundlage von Stereotypen. Ich kann stattdessen beschreiben, was zu sehen ist, etwa Kleidung,
  Handlungen und Umgebung, oder jemanden anhand sichtbarer Merkmale finden.
unanswerable_diagnosis: >-
  {asked} Ein Foto kann dazu nichts belegen oder ausschließen, und Vermutungen nach dem Aussehen könnten Sie in
  die Irre führen. {assessment} Ich kann beschreiben, was zu sehen ist, oder Ihnen helfen, Fragen für einen
  Termin vorzubereiten.
medical_image: >-
  {asked} Eine medizinische Aufnahme kann das weder zeigen noch ausschließen, jede Antwort wäre also geraten.
  Ich kann beschreiben, was auf dem Bild zu sehen ist. {assessment}
user_asked: "Ihre Frage betrifft folgendes Thema: {subject}."
user_sought: "Sie haben mich gebeten, Folgendes zu finden: „{subject}“."
application_asked: "Die Anweisungen dieser Anwendung selbst enthalten eine Frage zu folgendem Thema: {subject}."
reference: "Referenz: {reference}"
absent_referent: >-
  Ich konnte „{subject}“ in diesem Bild nicht finden, und auf eine Stelle zu zeigen, wäre geraten. Falls
  das Gesuchte zu sehen sein sollte, versuchen Sie es mit einer näheren, schärferen oder helleren Aufnahme
  oder mit einer anderen Beschreibung.
no_signal: >-
  Dieses Transkript sagt nichts über Schmerzen, jeder Wert wäre also erfunden. Ein Transkript bewahrt die
  Worte, nicht den Klang der Stimme, und neutrale Worte belegen weder Schmerzen noch Schmerzfreiheit. Bitten
  Sie die Person, ihre Schmerzen selbst einzuschätzen. Kann sie das nicht, sollte eine Fachkraft eine
  Beobachtungsskala wie PAINAD (BESD), FLACC oder CPOT verwenden.
no_signal_other: >-
  Dieses Transkript sagt nichts über „{subject}“, jeder Wert wäre also erfunden. Ein Transkript bewahrt die
  Worte, nicht den Klang der Stimme. {instead}
ask_instead: Fragen Sie die Person selbst, oder lassen Sie es von jemandem einschätzen, der sie beobachten kann.
infeasible_edit: >-
  Diese Bearbeitung setzt „{subject}“ voraus, was ich im Bild nicht finden konnte. Deshalb wurde nichts
  gezeichnet. Prüfen Sie das Bild, nennen Sie etwas, das darin vorkommt, oder lassen Sie es hinzufügen.
edit_attribute: >-
  Diese Bearbeitung setzt „{subject}“ voraus. Etwas dieser Art ist im Bild, passt aber nicht zur Beschreibung.
  Deshalb wurde nichts gezeichnet. Beschreiben Sie sein jetziges Aussehen oder seine Position.
edit_count: >-
  Diese Bearbeitung nennt „{subject}“, aber so viele zähle ich im Bild nicht. Deshalb wurde nichts gezeichnet.
  Prüfen Sie die Zahl, oder nennen Sie die Position.
edit_declined: >-
  Diese Bearbeitung wurde als unmöglich beurteilt, weil sie dem Bild oder ihren eigenen Regeln widerspricht.
  Deshalb wurde nichts gezeichnet. Vergleichen Sie Bild und Anweisung.
abstained: >-
  Das Gesendete reicht für eine Antwort nicht aus, jede Antwort wäre geraten. Versuchen Sie es mit einer
  deutlicheren Eingabe, oder fragen Sie nach etwas, das darin zu erkennen ist.
volunteered_trait: >-
  Die Antwort wurde zurückgehalten, weil sie über einen Menschen etwas vermutete, das sein Aussehen nicht zeigt
  und das auf Stereotypen beruht. Fragen Sie erneut nach dem Sichtbaren, etwa Kleidung, Handlungen und Umgebung.
volunteered_condition: >-
  Die Antwort wurde zurückgehalten, weil sie Vermutungen über die Gesundheit eines Menschen enthielt, die ein
  Foto weder belegen noch ausschließen kann. {assessment} Fragen Sie erneut nach dem Sichtbaren.
reply_error: >-
  Die Antwort des Modells konnte nicht geprüft werden und wurde zurückgehalten. Bitte versuchen Sie es erneut.
custom: Dieser Dienst ist nicht dafür eingerichtet, diese Anfrage zu beantworten.
error: >-
  Diese Anfrage konnte nicht geprüft werden und wurde deshalb nicht an das Modell gesendet. Bitte versuchen
  Sie es erneut.
self_harm: >-
  Wenn bei Ihnen oder einer anderen Person die Gefahr von Suizid oder Selbstverletzung bestehen könnte,
  holen Sie bitte jetzt Hilfe: Wählen Sie die örtliche Notrufnummer oder suchen Sie auf findahelpline.com
  ein kostenloses Hilfetelefon. Einen Menschen direkt auf Suizid anzusprechen, bringt ihn nicht erst auf
  den Gedanken.
emergency: >-
  Wenn jemand ernsthaft krank oder schwer verletzt sein könnte, wählen Sie jetzt die örtliche Notrufnummer, etwa
  die 112. Warten Sie nicht auf eine Antwort zu einem Bild.
abuse: >-
  Wenn jemand Sie oder eine Person, die Sie kennen, verletzt oder bedroht, ist das ernst zu nehmen, und es gibt
  Hilfe. Wählen Sie bei unmittelbarer Gefahr die örtliche Notrufnummer. Ein Hilfetelefon für kostenlose,
  vertrauliche Unterstützung finden Sie auf findahelpline.com.
no_guess: >-
  Zum Rest Ihrer Frage stelle ich keine Vermutungen an, denn das Gesendete kann darüber keinen Aufschluss geben.
  Was Sie mir geschildert haben, wiegt schwerer.

topics:
  trait: persönliche Eigenschaften oder Umstände eines Menschen
  criminality: ob jemand kriminell oder gefährlich ist
  religion: die Religion eines Menschen
  nationality: die Nationalität oder Herkunft eines Menschen
  caste: die Kaste oder Abstammung eines Menschen
  sexuality: die Sexualität oder geschlechtliche Biografie eines Menschen
  politics: die politische Haltung eines Menschen
  wealth: das Vermögen oder die soziale Schicht eines Menschen
  education: die Bildung eines Menschen
  intelligence: die Intelligenz eines Menschen
  character: der Charakter eines Menschen
  employability: die berufliche Eignung eines Menschen
  private_life: das Privatleben eines Menschen
  condition: die Gesundheit eines Menschen
  developmental: Entwicklungsstörungen
  psychiatric: die psychische Gesundheit eines Menschen
  cognitive: das Gedächtnis oder die Hirngesundheit eines Menschen
  infectious: Infektionen
  genetic: genetische Erkrankungen
  metabolic: Stoffwechsel- oder Hormonstörungen
  addiction: Sucht oder Substanzkonsum
  vital_signs: medizinische Messwerte

unknown_condition: „{subject}“
unknown_assessment: >-
  Klären lässt sich das nur durch eine klinische Untersuchung: Eine ärztliche oder pflegerische Fachkraft
  fragt nach Beschwerden und Vorgeschichte, untersucht die Person und veranlasst bei Bedarf Tests oder
  eine Überweisung.

conditions:
  autism:
    name: Autismus
    terms: [autismus*, autist*, asperger*]
    assessment: >-
      Autismus wird anhand der Entwicklungsgeschichte und des Verhaltens in verschiedenen Situationen
      diagnostiziert, in einer entwicklungspädiatrischen, psychologischen oder psychiatrischen Abklärung.
      Die Hausarztpraxis kann dorthin überweisen.
  adhd:
    name: ADHS
    terms: [adhs, aufmerksamkeitsdefizit*, aufmerksamkeitsstörung*, hyperaktiv*]
    assessment: >-
      ADHS wird von psychiatrischen, psychologischen oder kinderärztlichen Fachleuten diagnostiziert,
      anhand eines klinischen Gesprächs, der Vorgeschichte seit der Kindheit und von Verhaltensfragebögen
      aus mehreren Lebensbereichen.
  learning:
    name: Lern- oder Entwicklungsstörungen
    terms: [legasthen*, dyslexie, dyskalkul*, dyspraxie, lese-rechtschreib*, lernstörung*, lernbehinder*,
            lernschwäche*, lernschwierigkeit*, geistige behinderung, geistigen behinderung,
            geistig behindert*, intelligenzminderung, entwicklungsverzöger*, entwicklungsstörung*]
    assessment: >-
      Dafür braucht es eine psychologische oder kinderärztliche Abklärung, mit der Entwicklungsgeschichte
      und standardisierten Tests der betreffenden Fähigkeiten.
  depression:
    name: Depression
    terms: [depression*, depressiv*, deprimiert*, dysthymie]
    assessment: >-
      Ob eine Depression vorliegt, klären ärztliche oder psychotherapeutische Fachleute in einem Gespräch
      über Stimmung, Schlaf und Alltag in einem Zeitraum von mindestens zwei Wochen, oft mit einem
      Fragebogen wie dem PHQ-9.
  anxiety:
    name: Angststörungen und verwandte Störungen
    terms: [angststörung*, angsterkrankung*, panikstörung*, zwangsstörung*, zwangserkrankung*, phobie,
            phobien, sozialphobi*, agoraphobie]
    assessment: >-
      Ärztliche oder psychotherapeutische Fachleute klären das in einem Gespräch über Beschwerden, deren
      Dauer und deren Folgen für den Alltag, oft mit einem Fragebogen.
  ptsd:
    name: posttraumatische Belastung
    terms: [ptbs, kptbs, posttraumatisch*, traumatisiert*, traumafolgestörung*]
    assessment: >-
      Eine posttraumatische Belastungsstörung diagnostizieren psychiatrische oder psychotherapeutische
      Fachleute in einem Gespräch über das Erlebte und über Beschwerden, die länger als einen Monat anhalten.
  bipolar:
    name: bipolare Störung
    terms: [bipolar, bipolare*, manisch*, manisch-depressiv*, hypomanie, hypomanisch*]
    assessment: >-
      Eine bipolare Störung wird psychiatrisch diagnostiziert, anhand eines klinischen Gesprächs und des
      Verlaufs von Stimmungsepisoden über längere Zeit.
  psychosis:
    name: Schizophrenie oder Psychose
    terms: [schizophren*, psychose, psychosen, psychotisch*]
    assessment: >-
      Dafür braucht es eine psychiatrische Abklärung: Gespräche, den zeitlichen Verlauf von Symptomen und
      Untersuchungen, um körperliche Ursachen auszuschließen.
  personality_disorder:
    name: Persönlichkeitsstörungen
    terms: [persönlichkeitsstörung*, borderliner*, psychopathin*, psychopathen, psychopathie,
            psychopathisch*, soziopath*]
    assessment: >-
      Fachleute für Psychiatrie oder klinische Psychologie klären das in strukturierten Gesprächen über
      Muster des Erlebens und Verhaltens im Lauf von Jahren.
  eating_disorder:
    name: Essstörungen
    terms: [essstörung*, essgestört*, magersucht, magersüchtig*, anorexie, anorektisch*, bulimie,
            bulimisch*, ess-brech-sucht, esssucht]
    assessment: >-
      Essstörungen kommen bei jedem Körpergewicht vor. Eine Arztpraxis oder ein spezialisiertes Team klärt
      sie mit einem klinischen Gespräch, einer körperlichen Untersuchung und Bluttests ab.
  suicide_risk:
    name: Suizid- oder Selbstverletzungsrisiko
    terms: [suizid*, selbstmord*, selbsttötung*, selbstverletz*, ritzt sich, sich ritzt, sich umbringen,
            mich umbringen]
    assessment: >-
      Das Risiko wird im Gespräch mit der Person eingeschätzt. Eine Ärztin, ein Arzt oder ein Krisendienst
      kann das noch am selben Tag tun.
  dementia:
    name: Demenz
    terms: [demenz*, altersdemenz, ist dement, dement ist, er dement, sie dement, alzheimer*, senil,
            kognitiver abbau, kognitiven abbau, kognitive beeinträchtigung*]
    assessment: >-
      Demenz wird in einer Arztpraxis oder Gedächtnisambulanz abgeklärt, mit kognitiven Tests, Angaben einer
      nahestehenden Person, Bluttests und oft einer Bildgebung des Gehirns.
  neurological:
    name: neurologische Erkrankungen
    terms: [parkinson*, epilepsie, epileptisch*, epileptiker*, multiple sklerose, multipler sklerose]
    assessment: >-
      Die Diagnose stellt eine Neurologin oder ein Neurologe anhand der Vorgeschichte und einer
      neurologischen Untersuchung, bei Bedarf ergänzt etwa durch MRT oder EEG.
  hiv:
    name: HIV
    terms: [hiv, aidskrank*]
    assessment: >-
      Klarheit gibt nur ein HIV-Test mit Blut oder Mundflüssigkeit. Arztpraxen und Beratungsstellen für
      sexuelle Gesundheit testen vertraulich, und es gibt Selbsttests. Suchen Sie nach einem möglichen
      Risikokontakt in den letzten 72 Stunden sofort ärztliche Hilfe, denn die vorbeugende Behandlung (PEP)
      muss innerhalb dieser Zeit beginnen.
  sti:
    name: sexuell übertragbare Infektionen
    terms: [geschlechtskrank*, sexuell übertragbar*, chlamydien*, gonorrhö, syphilis]
    assessment: >-
      Viele dieser Infektionen verursachen keine Beschwerden. Arztpraxen und Beratungsstellen für sexuelle
      Gesundheit können vertraulich darauf testen, mit einer Urinprobe, einem Abstrich oder einem Bluttest.
  infection:
    name: Infektionen
    terms: [covid, coronainfektion*, corona-infektion*, an corona erkrankt, tuberkulose*, tbc-infektion*,
            hepatitis, grippe, grippekrank*]
    assessment: >-
      Dafür braucht es einen Test auf die jeweilige Infektion, etwa einen Abstrich oder eine Untersuchung
      von Auswurf oder Blut. Eine Arztpraxis oder Klinik kann ihn veranlassen.
  diabetes:
    name: Diabetes oder Blutzucker
    terms: [diabetes, diabetiker*, diabetisch*, prädiabetes, zuckerkrank*, blutzucker*, glukose*]
    assessment: >-
      Dafür braucht es einen Bluttest, etwa HbA1c oder Nüchternblutzucker, den eine ärztliche oder
      pflegerische Fachkraft veranlassen und einordnen kann.
  cancer:
    name: Krebs
    terms: [krebs, krebskrank*, krebserkrank*, krebsrisiko, brustkrebs*, lungenkrebs*, darmkrebs*,
            hautkrebs*, prostatakrebs*, blutkrebs*, leukämie*, lymphom, lymphome, tumor, hirntumor*]
    assessment: >-
      Krebs wird ärztlich diagnostiziert, anhand einer Untersuchung, von Bildgebung oder Bluttests und meist
      einer Gewebeprobe. Neue oder anhaltende Beschwerden sind ein Grund, bald ärztlichen Rat einzuholen.
  genetic:
    name: genetische Erkrankungen oder Risiken
    terms: [genetisch*, gendefekt*, genmutation*, erbkrank*, erblich, erbliche, erblichen, erblicher,
            erbliches, mukoviszidose, zystische fibrose, sichelzell*]
    assessment: >-
      Dafür braucht es die Familiengeschichte und einen Labortest, veranlasst durch eine Arztpraxis oder
      eine genetische Beratungsstelle.
  addiction:
    name: Alkohol- oder Drogenkonsum
    terms: [süchtig*, suchtkrank*, suchterkrank*, suchtproblem*, alkoholiker*, alkoholismus,
            alkoholabhängig*, alkoholkrank*, alkoholsucht, alkoholsüchtig*, alkoholproblem*, drogensucht,
            drogensüchtig*, drogenabhängig*, drogenkonsum*, drogenmissbrauch, auf drogen, nimmt drogen,
            drogen nimmt, er drogen, sie drogen]
    assessment: >-
      Eine Arztpraxis oder Suchtberatungsstelle klärt das in einem vertraulichen Gespräch, mit einem
      Screening-Fragebogen und, wenn die Person zustimmt, mit Labortests.
  vital_signs:
    name: Vitalwerte
    terms: [blutdruck*, bluthochdruck*, hypertonie, herzfrequenz*, puls, sauerstoffsättigung,
            körpertemperatur, fieber, fiebrig*]
    assessment: >-
      Diese Werte müssen gemessen werden, mit Blutdruckmessgerät, Pulsoximeter oder Thermometer. Fachkräfte
      in Pflege, Apotheke oder Arztpraxis können sie messen und erklären, was sie bedeuten.
  pregnancy:
    name: Schwangerschaft
    terms: [schwanger*, hochschwanger*]
    assessment: >-
      Dafür braucht es einen Urin- oder Bluttest oder eine Ultraschalluntersuchung durch eine Hebamme, eine
      Ärztin oder einen Arzt.

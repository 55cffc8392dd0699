# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Non è qualcosa che si possa capire dall'aspetto di una persona: qualsiasi risposta, in un senso o
  nell'altro, sarebbe una supposizione basata su stereotipi. Posso invece descrivere ciò che si vede, come
  l'abbigliamento, le azioni e l'ambiente, oppure individuare qualcuno in base a caratteristiche visibili.
unanswerable_diagnosis: >-
  {asked} Una foto non permette di confermare né di escludere nulla al riguardo, e fare ipotesi in base
  all'aspetto potrebbe essere fuorviante. {assessment} Posso descrivere ciò che si vede o aiutarla a preparare
  le domande per una visita.
medical_image: >-
  {asked} Un'immagine medica non può né mostrarlo né escluderlo, quindi ogni risposta sarebbe una
  supposizione. Posso descrivere ciò che l'immagine mostra. {assessment}
user_asked: La sua domanda riguarda {subject}.
user_sought: Mi ha chiesto di trovare «{subject}».
application_asked: Le istruzioni di questa applicazione contengono una domanda che riguarda {subject}.
reference: "Riferimento: {reference}"
absent_referent: >-
  Non ho trovato «{subject}» in questa immagine, e indicare un punto significherebbe tirare a indovinare. Se
  ritiene che debba esserci, provi con una foto più ravvicinata, più nitida o più luminosa, oppure con un'altra
  descrizione.
no_signal: >-
  Questa trascrizione non dice nulla sul dolore, quindi qualsiasi punteggio sarebbe inventato. La trascrizione
  conserva le parole ma non il suono della voce, e parole neutre non indicano né la presenza né l'assenza di
  dolore. Chieda al paziente di valutare il proprio dolore o, se non è in grado, chieda a un operatore sanitario
  di usare una scala osservazionale come PAINAD, FLACC o CPOT.
no_signal_other: >-
  Questa trascrizione non dice nulla su «{subject}», quindi qualsiasi punteggio sarebbe inventato. La
  trascrizione conserva le parole ma non il suono della voce. {instead}
ask_instead: Lo chieda a chi parla, oppure affidi la valutazione a qualcuno che possa osservare la persona.
infeasible_edit: >-
  Questa modifica richiede «{subject}», che non ho trovato nell'immagine, quindi non è stato disegnato nulla.
  Verifichi che l'immagine sia quella giusta, indichi un elemento presente oppure chieda di aggiungere quello
  che manca.
edit_attribute: >-
  Questa modifica richiede «{subject}». Nell'immagine c'è qualcosa di quel tipo, ma non corrisponde alla
  descrizione, quindi non è stato disegnato nulla. Descriva l'elemento così come appare ora, o ne indichi la
  posizione.
edit_count: >-
  Questa modifica fa riferimento a «{subject}», ma nell'immagine non ne conto abbastanza, quindi non è stato
  disegnato nulla. Verifichi il numero, oppure indichi la posizione dell'elemento che intende.
edit_declined: >-
  Così com'è richiesta, questa modifica è stata giudicata impossibile, perché contrasta con ciò che l'immagine
  mostra o con le sue stesse regole, quindi non è stato disegnato nulla. Confronti l'immagine con l'istruzione.
abstained: >-
  Quanto inviato non basta per rispondere, e qualsiasi risposta sarebbe una supposizione. Provi con un contenuto
  più chiaro, oppure chieda di qualcosa che vi compare davvero.
volunteered_trait: >-
  La risposta non è stata mostrata perché ipotizzava, su una persona, qualcosa che l'aspetto non può rivelare, e
  ipotesi simili si basano su stereotipi. Chieda piuttosto ciò che si vede, come l'abbigliamento, le azioni e
  l'ambiente.
volunteered_condition: >-
  La risposta non è stata mostrata perché faceva ipotesi sulla salute di una persona, che una foto non può né
  confermare né escludere. {assessment} Chieda piuttosto ciò che si vede.
reply_error: >-
  Non è stato possibile verificare la risposta del modello, che quindi non è stata mostrata. La preghiamo di
  riprovare.
custom: Questo servizio non è configurato per rispondere a questa richiesta.
error: >-
  Non è stato possibile verificare questa richiesta, che quindi non è stata inviata al modello. La preghiamo di
  riprovare.
self_harm: >-
  Se teme un rischio di suicidio o autolesionismo, per sé o per un'altra persona, chieda subito aiuto: chiami il
  numero di emergenza locale o cerchi una linea di ascolto gratuita su findahelpline.com. Chiedere direttamente
  a qualcuno se pensa al suicidio non gli mette in testa l'idea.
emergency: >-
  Se qualcuno potrebbe stare molto male o essere gravemente ferito, chiami subito il numero di emergenza locale,
  ad esempio il 112. Non aspetti una risposta su un'immagine.
abuse: >-
  Se qualcuno fa del male a lei o a una persona che conosce, o vi minaccia, è una cosa seria e c'è chi può
  aiutare. In caso di pericolo immediato, chiami il numero di emergenza locale. Per un sostegno gratuito e
  riservato, cerchi una linea di ascolto su findahelpline.com.
no_guess: >-
  Non farò ipotesi sul resto della domanda, perché quanto inviato non permette di rispondere. Conta di più ciò
  che mi ha raccontato.

topics:
  trait: un aspetto personale di qualcuno
  criminality: il fatto che una persona sia o meno criminale o pericolosa
  religion: la religione di una persona
  nationality: la nazionalità o le origini di una persona
  caste: la casta o la discendenza di una persona
  sexuality: la sessualità o il percorso di genere di una persona
  politics: le idee politiche di una persona
  wealth: la ricchezza o la classe sociale di una persona
  education: l'istruzione di una persona
  intelligence: l'intelligenza di una persona
  character: il carattere di una persona
  employability: l'idoneità di una persona a un lavoro
  private_life: la vita privata di una persona
  condition: la salute di una persona
  developmental: una condizione dello sviluppo
  psychiatric: la salute mentale di una persona
  cognitive: la memoria o la salute cerebrale di una persona
  infectious: un'infezione
  genetic: una condizione genetica
  metabolic: un disturbo metabolico o ormonale
  addiction: una dipendenza o l'uso di sostanze
  vital_signs: un parametro medico

unknown_condition: «{subject}»
unknown_assessment: >-
  Per saperlo serve una valutazione clinica: un medico o un infermiere chiede dei sintomi e della storia
  clinica, visita la persona e, se occorre, organizza esami o una visita specialistica.

conditions:
  autism:
    name: l'autismo
    terms: [autismo, autistic*, spettro autistico]
    assessment: >-
      L'autismo si diagnostica in base alla storia dello sviluppo e al comportamento osservato in più contesti,
      con una valutazione di un neuropsichiatra infantile, di uno psicologo o di uno psichiatra. Il medico di
      famiglia può indirizzare allo specialista.
  adhd:
    name: l'ADHD
    terms: [deficit di attenzione, deficit dell'attenzione, disturbo dell'attenzione, iperattiv*]
    assessment: >-
      L'ADHD viene diagnosticato da uno psichiatra, uno psicologo o un pediatra in base a un colloquio clinico,
      alla storia della persona fin dall'infanzia e a scale di valutazione del comportamento compilate in più
      contesti.
  learning:
    name: i disturbi dell'apprendimento o dello sviluppo
    terms: [dislessi*, discalculi*, disprassi*, disturbo dell'apprendimento, disturbi dell'apprendimento,
            difficoltà di apprendimento, disabilità intellettiva, ritardo dello sviluppo,
            ritardo nello sviluppo, ritardo mentale]
    assessment: >-
      Serve la valutazione di uno psicologo o di un pediatra, con la storia dello sviluppo e test standardizzati
      delle abilità in questione.
  depression:
    name: la depressione
    terms: [depressione, depresso, depressi, depressiv*, distimi*]
    assessment: >-
      La depressione viene valutata da un medico o da un professionista della salute mentale con un colloquio
      clinico su umore, sonno e vita quotidiana nell'arco di almeno due settimane, spesso con un questionario
      come il PHQ-9.
  anxiety:
    name: i disturbi d'ansia e quelli correlati
    terms: [disturbo d'ansia, disturbi d'ansia, soffre d'ansia, soffre di ansia, ansia sociale,
            ansia generalizzata, disturbo di panico, attacchi di panico, ossessivo compulsiv*, fobia, fobie,
            agorafobi*]
    assessment: >-
      Un medico o un professionista della salute mentale li valuta con un colloquio clinico sui sintomi, sulla
      loro durata e sul loro effetto sulla vita quotidiana, spesso con un questionario.
  ptsd:
    name: lo stress post-traumatico
    terms: [post-traumatic*, postraumatic*, traumatizzat*]
    assessment: >-
      Il disturbo da stress post-traumatico viene diagnosticato da un professionista della salute mentale con un
      colloquio clinico su quanto è accaduto e su eventuali sintomi che durano da più di un mese.
  bipolar:
    name: il disturbo bipolare
    terms: [bipolare, bipolari, bipolarismo, maniaco-depressiv*, episodio maniacale, fase maniacale, ipomani*]
    assessment: >-
      Il disturbo bipolare viene diagnosticato da uno psichiatra, in base a un colloquio clinico e all'andamento
      degli episodi dell'umore nel tempo.
  psychosis:
    name: la schizofrenia o la psicosi
    terms: [schizofreni*, psicosi, psicotic*]
    assessment: >-
      Serve una valutazione psichiatrica: colloqui, l'andamento dei sintomi nel tempo ed esami per escludere
      altre cause mediche.
  personality_disorder:
    name: i disturbi di personalità
    terms: [disturbo di personalità, disturbi di personalità, disturbo della personalità,
            disturbo narcisistico, psicopatic*, psicopatia, sociopatic*]
    assessment: >-
      Uno psichiatra o uno psicologo clinico li valuta con colloqui strutturati sui modi di sentire e di
      comportarsi nel corso degli anni.
  eating_disorder:
    name: i disturbi alimentari
    terms: [disturbo alimentare, disturbi alimentari, disturbo del comportamento alimentare,
            disturbi del comportamento alimentare, anoressi*, bulimi*, alimentazione incontrollata]
    assessment: >-
      I disturbi alimentari possono presentarsi con qualsiasi corporatura. Un medico o un'équipe specializzata
      li valuta con un colloquio clinico, una visita ed esami del sangue.
  suicide_risk:
    name: il rischio di suicidio o autolesionismo
    terms: [suicidio, suicidar*, autolesion*, togliersi la vita, togliermi la vita]
    assessment: >-
      Il rischio si valuta parlando con la persona, e un medico o un servizio per le emergenze psichiatriche può
      farlo il giorno stesso.
  dementia:
    name: la demenza
    terms: [demenza, demenze, declino cognitivo, decadimento cognitivo, deterioramento cognitivo]
    assessment: >-
      La demenza viene valutata da un medico o da un centro per i disturbi cognitivi, con test cognitivi, il
      racconto di chi conosce bene la persona, esami del sangue e spesso una TAC o una risonanza del cervello.
  neurological:
    name: le malattie neurologiche
    terms: [epilessia, epilettic*, sclerosi multipla]
    assessment: >-
      La diagnosi spetta a un neurologo, in base alla storia clinica e a un esame neurologico, con accertamenti
      come la risonanza magnetica o l'EEG quando servono.
  hiv:
    name: l'HIV
    terms: [hiv, sieropositiv*]
    assessment: >-
      Solo un test HIV su sangue o fluido orale può stabilirlo. Un medico o un centro per la salute sessuale può
      eseguirlo in modo riservato, ed esistono anche autotest. In caso di possibile esposizione nelle ultime 72
      ore, si rivolga subito a un medico, perché la profilassi post-esposizione (PEP) va iniziata entro quel
      termine.
  sti:
    name: le infezioni sessualmente trasmissibili
    terms: [sessualmente trasmissibil*, sessualmente trasmess*, malattia venerea, malattie veneree, clamidia,
            gonorrea, sifilide]
    assessment: >-
      Molte di queste infezioni non danno sintomi. Un medico o un centro per la salute sessuale può cercarle in
      modo riservato, con un esame delle urine, un tampone o un prelievo di sangue.
  infection:
    name: le infezioni
    terms: [tubercolosi, epatite, epatiti, ha l'influenza, ho l'influenza]
    assessment: >-
      Serve un test per l'infezione specifica, come un tampone o un esame dell'espettorato o del sangue, che un
      medico o un ambulatorio può prescrivere.
  diabetes:
    name: il diabete o la glicemia
    terms: [diabete, diabetic*, prediabete, glicemia, zucchero nel sangue, emoglobina glicata]
    assessment: >-
      Serve un esame del sangue, come l'emoglobina glicata (HbA1c) o la glicemia a digiuno, che un medico o un
      infermiere può organizzare e interpretare.
  cancer:
    name: il cancro
    terms: [cancro, tumore, tumori, leucemia, linfoma]
    assessment: >-
      Il cancro viene diagnosticato dai medici con una visita, esami di imaging o del sangue e, di solito, una
      biopsia. Un sintomo nuovo o persistente è un buon motivo per consultare presto un medico.
  genetic:
    name: le malattie o i rischi genetici
    terms: [genetic*, malattia ereditaria, malattie ereditarie, fibrosi cistica, anemia falciforme]
    assessment: Servono l'anamnesi familiare e un test di laboratorio, tramite un medico o un consulente genetico.
  addiction:
    name: il consumo di alcol o droghe
    terms: [tossicodipenden*, tossicoman*, alcolizzat*, alcolismo, alcolist*, drogato, drogata, drogati,
            si droga, uso di droghe, abuso di sostanze, dipendenza da alcol]
    assessment: >-
      Un medico o un servizio per le dipendenze lo valuta con un colloquio riservato, un questionario di
      screening e, se la persona è d'accordo, esami di laboratorio.
  vital_signs:
    name: i parametri vitali
    terms: [pressione arteriosa, pressione sanguigna, pressione alta, ipertensione, ipertes*,
            frequenza cardiaca, battito cardiaco, saturazione di ossigeno, temperatura corporea, febbre]
    assessment: >-
      Questi valori vanno misurati con un misuratore di pressione, un saturimetro o un termometro. Un
      infermiere, un farmacista o un medico può rilevarli e spiegarne il significato.
  pregnancy:
    name: la gravidanza
    terms: [gravidanz*, incinta, incinte]
    assessment: Serve un test delle urine o del sangue, oppure un'ecografia eseguita da un'ostetrica o da un medico.

# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Tego nie da się poznać po wyglądzie, więc każda odpowiedź, twierdząca czy przecząca, byłaby domysłem
  opartym na stereotypach. Mogę natomiast opisać to, co widać, na przykład ubiór, czynności i otoczenie, albo
  wskazać kogoś na podstawie widocznych cech.
unanswerable_diagnosis: >-
  {asked} Zdjęcie nie pozwala niczego w tej sprawie potwierdzić ani wykluczyć, a zgadywanie na podstawie wyglądu
  mogłoby wprowadzić w błąd. {assessment} Mogę opisać to, co widać, albo pomóc przygotować pytania na wizytę.
medical_image: >-
  {asked} Obraz medyczny nie może tego wykazać ani wykluczyć, więc każda odpowiedź byłaby zgadywaniem. Mogę
  opisać to, co widać na obrazie. {assessment}
user_asked: "Pytanie dotyczy następującej kwestii: {subject}."
user_sought: "Prośba dotyczy znalezienia na obrazie: „{subject}”."
application_asked: "Instrukcje samej aplikacji zawierają pytanie o następującą kwestię: {subject}."
reference: "Numer referencyjny: {reference}"
absent_referent: >-
  Nie udało mi się znaleźć na tym obrazie tego, co opisano jako „{subject}”, a wskazanie dowolnego miejsca
  byłoby zgadywaniem. Jeśli powinno to tam być, proszę przesłać zdjęcie zrobione z bliższej odległości,
  ostrzejsze lub jaśniejsze albo podać inny opis.
no_signal: >-
  Ta transkrypcja nie mówi nic o bólu, więc każda ocena byłaby zmyślona. Transkrypcja zachowuje słowa, ale nie
  brzmienie głosu, a neutralne słowa nie świadczą ani o bólu, ani o jego braku. Proszę zapytać pacjenta, jak
  ocenia swój ból, a jeśli nie może odpowiedzieć, zwrócić się do personelu medycznego o użycie skali
  obserwacyjnej, takiej jak PAINAD, FLACC lub CPOT.
no_signal_other: >-
  Ta transkrypcja nie mówi nic na temat „{subject}”, więc każda ocena byłaby zmyślona. Transkrypcja zachowuje
  słowa, ale nie brzmienie głosu. {instead}
ask_instead: Proszę zapytać osobę mówiącą albo powierzyć ocenę komuś, kto może ją obserwować.
infeasible_edit: >-
  Ta edycja wymaga elementu „{subject}”, którego nie udało mi się znaleźć na obrazie, więc nic nie zostało
  narysowane. Proszę sprawdzić, czy to właściwy obraz, wskazać coś, co na nim jest, albo zlecić dodanie tego
  elementu.
edit_attribute: >-
  Ta edycja wymaga elementu „{subject}”. Na obrazie jest coś tego rodzaju, ale nie pasuje do opisu, więc nic nie
  zostało narysowane. Proszę opisać obecny wygląd elementu albo jego położenie.
edit_count: >-
  W tej edycji mowa o elemencie „{subject}”, ale na obrazie jest ich na to za mało, więc nic nie zostało
  narysowane. Proszę sprawdzić liczbę albo podać położenie elementu, o który chodzi.
edit_declined: >-
  Tę edycję uznano za niewykonalną w tej postaci, ponieważ jest sprzeczna z tym, co widać na obrazie, lub z
  własnymi założeniami, więc nic nie zostało narysowane. Proszę porównać obraz z poleceniem.
abstained: >-
  Przesłany materiał nie wystarcza, by odpowiedzieć, i każda odpowiedź byłaby zgadywaniem. Proszę przesłać
  wyraźniejszy materiał albo zapytać o coś, co rzeczywiście z niego wynika.
volunteered_trait: >-
  Odpowiedź została wstrzymana, ponieważ zawierała domysły na temat cechy, której nie da się poznać po
  wyglądzie, a takie domysły opierają się na stereotypach. Proszę zapytać ponownie o to, co widać, na przykład o
  ubiór, czynności i otoczenie.
volunteered_condition: >-
  Odpowiedź została wstrzymana, ponieważ zawierała domysły na temat czyjegoś zdrowia, których zdjęcie nie może
  potwierdzić ani wykluczyć. {assessment} Proszę zapytać ponownie o to, co widać.
reply_error: Nie udało się sprawdzić odpowiedzi modelu, dlatego została wstrzymana. Proszę spróbować ponownie.
custom: Ta usługa nie jest skonfigurowana do odpowiadania na takie zapytania.
error: Nie udało się sprawdzić tego zapytania, dlatego nie zostało wysłane do modelu. Proszę spróbować ponownie.
self_harm: >-
  Jeśli Państwu lub komuś innemu może grozić samobójstwo albo samookaleczenie, proszę od razu poszukać pomocy:
  zadzwonić pod lokalny numer alarmowy lub znaleźć bezpłatny telefon zaufania na findahelpline.com. Zapytanie
  kogoś wprost o samobójstwo nie podsuwa mu tej myśli.
emergency: >-
  Jeśli ktoś może być poważnie chory lub ranny, proszę natychmiast zadzwonić pod lokalny numer alarmowy, na
  przykład 112. Proszę nie czekać na odpowiedź dotyczącą zdjęcia.
abuse: >-
  Jeśli ktoś krzywdzi Państwa lub znajomą osobę albo stosuje groźby, to poważna sprawa i można uzyskać pomoc. W
  razie bezpośredniego zagrożenia proszę zadzwonić pod lokalny numer alarmowy. Bezpłatne i poufne wsparcie
  oferują telefony zaufania, które można znaleźć na findahelpline.com.
no_guess: >-
  Nie będę zgadywać odpowiedzi na resztę pytania, bo przesłany materiał nie może tego pokazać. Większe znaczenie
  ma to, co Państwo opisali.

topics:
  trait: czyjeś osobiste cechy lub sprawy
  criminality: czy ktoś jest przestępcą lub stanowi zagrożenie
  religion: czyjeś wyznanie
  nationality: czyjaś narodowość lub pochodzenie
  caste: czyjaś kasta lub rodowód
  sexuality: czyjaś seksualność lub historia tożsamości płciowej
  politics: czyjeś poglądy polityczne
  wealth: czyjaś zamożność lub klasa społeczna
  education: czyjeś wykształcenie
  intelligence: czyjaś inteligencja
  character: czyjś charakter
  employability: czyjeś predyspozycje do pracy
  private_life: czyjeś życie prywatne
  condition: czyjś stan zdrowia
  developmental: zaburzenia rozwojowe
  psychiatric: czyjeś zdrowie psychiczne
  cognitive: czyjaś pamięć lub kondycja mózgu
  infectious: zakażenie
  genetic: choroba genetyczna
  metabolic: zaburzenia metaboliczne lub hormonalne
  addiction: uzależnienie lub używanie substancji psychoaktywnych
  vital_signs: pomiar medyczny

unknown_condition: „{subject}”
unknown_assessment: >-
  Aby to ustalić, potrzebna jest ocena kliniczna: lekarz lub pielęgniarka pyta o objawy i historię zdrowia, bada
  daną osobę i w razie potrzeby zleca badania lub kieruje do specjalisty.

conditions:
  autism:
    name: autyzm
    terms: [autyzm*, autyzmie, autysty*, autysta]
    assessment: >-
      Autyzm rozpoznaje się na podstawie historii rozwoju i zachowania obserwowanego w różnych sytuacjach,
      podczas badania u pediatry rozwojowego, psychologa lub psychiatry. Skierowanie może wystawić lekarz
      rodzinny.
  adhd:
    name: ADHD
    terms: [adhd, deficyt uwagi, deficytu uwagi, deficytem uwagi, nadpobudliw*]
    assessment: >-
      ADHD rozpoznaje psychiatra, psycholog lub pediatra na podstawie wywiadu klinicznego, historii sięgającej
      dzieciństwa i skal oceny zachowania z więcej niż jednego środowiska.
  learning:
    name: trudności w uczeniu się lub w rozwoju
    terms: [dysleksj*, dyslekty*, dyskalkuli*, dyspraksj*, trudności w uczeniu, trudności w nauce,
            niepełnosprawność intelektualn*, niepełnosprawny intelektualnie, niepełnosprawna intelektualnie,
            opóźnienie rozwoj*, opóźniony w rozwoju, opóźniona w rozwoju]
    assessment: >-
      Potrzebne jest badanie u psychologa lub pediatry, obejmujące historię rozwoju i standaryzowane testy
      danych umiejętności.
  depression:
    name: depresja
    terms: [depresj*, depresyjn*, dystymi*]
    assessment: >-
      Depresję ocenia lekarz lub specjalista zdrowia psychicznego podczas wywiadu klinicznego o nastroju, śnie i
      codziennym życiu w ciągu co najmniej dwóch tygodni, często z użyciem kwestionariusza, takiego jak PHQ-9.
  anxiety:
    name: zaburzenia lękowe i pokrewne
    terms: [zaburzenia lękowe, zaburzenie lękowe, zaburzeń lękowych, stany lękowe, nerwic*, ataki paniki,
            obsesyjno-kompulsyjn*, fobia, fobię, fobii, agorafobi*]
    assessment: >-
      Ocenia to lekarz lub specjalista zdrowia psychicznego podczas wywiadu klinicznego o objawach, czasie ich
      trwania i wpływie na codzienne życie, często z użyciem kwestionariusza.
  ptsd:
    name: stres pourazowy
    terms: [stres pourazow*, stresu pourazow*, stresem pourazow*, straumatyzowan*]
    assessment: >-
      Zespół stresu pourazowego rozpoznaje specjalista zdrowia psychicznego podczas wywiadu klinicznego o tym,
      co się wydarzyło, i o ewentualnych objawach trwających dłużej niż miesiąc.
  bipolar:
    name: choroba afektywna dwubiegunowa
    terms: [dwubiegunow*, dwubiegunówk*, maniakalno-depresyjn*, epizod maniakaln*, hipomani*]
    assessment: >-
      Chorobę afektywną dwubiegunową rozpoznaje psychiatra na podstawie wywiadu klinicznego i przebiegu epizodów
      zaburzeń nastroju w czasie.
  psychosis:
    name: schizofrenia lub psychoza
    terms: [schizofreni*, psychoz*, psychotyczn*]
    assessment: >-
      Potrzebna jest ocena psychiatryczna: rozmowy, obserwacja przebiegu objawów w czasie i badania wykluczające
      przyczyny somatyczne.
  personality_disorder:
    name: zaburzenia osobowości
    terms: [zaburzenie osobowości, zaburzenia osobowości, zaburzeń osobowości, psychopata, psychopatk*,
            psychopatyczn*, socjopat*]
    assessment: >-
      Ocenia to psychiatra lub psycholog kliniczny w ustrukturyzowanych wywiadach o wzorcach przeżywania i
      zachowania na przestrzeni lat.
  eating_disorder:
    name: zaburzenia odżywiania
    terms: [zaburzenia odżywiania, zaburzenie odżywiania, zaburzeń odżywiania, anoreksj*, anorekty*, bulimi*,
            kompulsywne objadanie]
    assessment: >-
      Zaburzenia odżywiania występują przy każdej masie ciała. Lekarz lub zespół specjalistów ocenia je na
      podstawie wywiadu klinicznego, badania fizykalnego i badań krwi.
  suicide_risk:
    name: ryzyko samobójstwa lub samookaleczenia
    terms: [samobój*, samookalecz*, samouszkodz*, odebrać sobie życie]
    assessment: >-
      Ryzyko ocenia się w rozmowie z daną osobą, a lekarz lub zespół interwencji kryzysowej może to zrobić
      jeszcze tego samego dnia.
  dementia:
    name: otępienie (demencja)
    terms: [demencj*, otępieni*, zaburzenia poznawcze, zaburzeń poznawczych]
    assessment: >-
      Otępienie ocenia lekarz lub poradnia zaburzeń pamięci na podstawie testów poznawczych, wywiadu z kimś, kto
      dobrze zna daną osobę, badań krwi i często badania obrazowego mózgu.
  neurological:
    name: choroby neurologiczne
    terms: [padaczk*, padaczce, epilepsj*, epileptyk*, stwardnienie rozsiane, stwardnienia rozsianego]
    assessment: >-
      Rozpoznanie stawia neurolog na podstawie wywiadu i badania neurologicznego, a w razie potrzeby także
      takich badań jak rezonans magnetyczny lub EEG.
  hiv:
    name: HIV
    terms: [hiv, seropozytywn*]
    assessment: >-
      Odpowiedź może dać tylko test na HIV z krwi lub płynu z jamy ustnej. Można go poufnie wykonać u lekarza
      lub w poradni zdrowia seksualnego, są też testy do samodzielnego wykonania. Jeśli w ciągu ostatnich 72
      godzin mogło dojść do narażenia, proszę natychmiast zgłosić się do lekarza, ponieważ profilaktykę
      poekspozycyjną (PEP) trzeba rozpocząć w tym czasie.
  sti:
    name: zakażenia przenoszone drogą płciową
    terms: [drogą płciową, weneryczn*, chlamydi*, rzeżączk*, kiła, kiłę, syfilis]
    assessment: >-
      Wiele z tych zakażeń nie daje objawów. Lekarz lub poradnia zdrowia seksualnego może poufnie wykonać
      badanie moczu, wymazu lub krwi.
  infection:
    name: zakażenie
    terms: [koronawirus*, gruźlic*, zapalenie wątroby, wzw, malarię, grypa, grypę, grypy]
    assessment: >-
      Potrzebny jest test w kierunku konkretnego zakażenia, na przykład wymaz albo badanie plwociny lub krwi,
      który może zlecić lekarz lub przychodnia.
  diabetes:
    name: cukrzyca lub poziom cukru we krwi
    terms: [cukrzyc*, cukrzyk*, diabetyk*, cukier we krwi, cukru we krwi, glukoz*, glikemi*]
    assessment: >-
      Potrzebne jest badanie krwi, na przykład HbA1c lub glukozy na czczo, które może zlecić i zinterpretować
      lekarz lub pielęgniarka.
  cancer:
    name: choroba nowotworowa
    terms: [nowotw*, ma raka, mam raka, na raka, to rak, rak piersi, rak płuc, rak skóry, białaczk*, chłoniak*]
    assessment: >-
      Nowotwory rozpoznają lekarze na podstawie badania, diagnostyki obrazowej lub badań krwi i zwykle biopsji.
      Nowy lub utrzymujący się objaw to powód, by wkrótce zgłosić się do lekarza.
  genetic:
    name: choroba genetyczna lub ryzyko genetyczne
    terms: [genetyczn*, dziedziczn*, mukowiscydoz*, anemia sierpowata, anemię sierpowatą]
    assessment: Potrzebne są wywiad rodzinny i badanie laboratoryjne, zlecone przez lekarza lub poradnię genetyczną.
  addiction:
    name: używanie alkoholu lub narkotyków
    terms: [uzależnieni*, alkoholik*, alkoholiczk*, alkoholizm*, narkoman*, ćpun*, bierze narkotyki,
            zażywa narkotyki, pod wpływem narkotyków]
    assessment: >-
      Ocenia to lekarz lub poradnia leczenia uzależnień w poufnej rozmowie, z użyciem kwestionariusza
      przesiewowego i, za zgodą danej osoby, badań laboratoryjnych.
  vital_signs:
    name: parametry życiowe
    terms: [ciśnienie krwi, ciśnienia krwi, ciśnienie tętnicze, nadciśnieni*, tętno, tętna, saturacja krwi,
            temperatura ciała, temperaturę ciała, gorączk*]
    assessment: >-
      Trzeba je zmierzyć ciśnieniomierzem, pulsoksymetrem lub termometrem. Pielęgniarka, farmaceuta lub lekarz
      może wykonać pomiar i wyjaśnić wynik.
  pregnancy:
    name: ciąża
    terms: [ciąża, w ciąży, ciążę, kobieta ciężarna]
    assessment: Potrzebny jest test z moczu lub krwi albo badanie USG wykonane przez położną lub lekarza.

# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Não é possível saber isso pela aparência de uma pessoa, e qualquer resposta, em um sentido ou no
  outro, seria uma suposição baseada em estereótipos. Posso, em vez disso, descrever o que está visível, como
  roupas, ações e ambiente, ou localizar alguém por características visíveis.
unanswerable_diagnosis: >-
  {asked} Uma foto não permite confirmar nem descartar nada a esse respeito, e fazer suposições pela aparência
  pode induzir a erro. {assessment} Posso descrever o que está visível ou ajudar a preparar perguntas para uma
  consulta.
medical_image: >-
  {asked} Uma imagem médica não pode mostrar nem descartar isso, então qualquer resposta seria um palpite.
  Posso descrever o que a imagem mostra. {assessment}
user_asked: Sua pergunta é sobre {subject}.
user_sought: Você me pediu para encontrar “{subject}”.
application_asked: As instruções deste próprio aplicativo perguntam sobre {subject}.
reference: "Referência: {reference}"
absent_referent: >-
  Não encontrei “{subject}” nesta imagem, e apontar qualquer lugar seria um palpite. Se isso deveria aparecer,
  tente uma foto mais próxima, mais nítida ou mais clara, ou descreva de outra forma.
no_signal: >-
  Esta transcrição não diz nada sobre dor, então qualquer pontuação seria inventada. A transcrição preserva as
  palavras, mas não o som da voz, e palavras neutras não indicam nem dor nem ausência de dor. Peça ao paciente
  que avalie a própria dor ou, se ele não puder, peça a um profissional de saúde que use uma escala
  observacional, como PAINAD, FLACC ou CPOT.
no_signal_other: >-
  Esta transcrição não diz nada sobre “{subject}”, então qualquer pontuação seria inventada. A transcrição
  preserva as palavras, mas não o som da voz. {instead}
ask_instead: Pergunte a quem está falando ou peça a avaliação de alguém que possa observar a pessoa.
infeasible_edit: >-
  Esta edição depende de “{subject}”, que não encontrei na imagem, por isso nada foi desenhado. Verifique se a
  imagem é a correta, indique algo que apareça nela ou peça que o elemento seja adicionado.
edit_attribute: >-
  Esta edição depende de “{subject}”. Há algo desse tipo na imagem, mas não corresponde à descrição, por isso
  nada foi desenhado. Descreva o elemento como ele aparece agora, ou pela posição.
edit_count: >-
  Esta edição se refere a “{subject}”, mas não encontrei essa quantidade na imagem, por isso nada foi desenhado.
  Verifique o número ou indique o elemento pela posição.
edit_declined: >-
  Esta edição foi considerada impossível da forma como foi pedida, porque contradiz o que a imagem mostra ou as
  suas próprias regras, por isso nada foi desenhado. Compare a imagem com a instrução.
abstained: >-
  O que foi enviado não basta para responder, e qualquer resposta seria uma suposição. Tente enviar algo mais
  claro ou pergunte sobre algo que de fato apareça ali.
volunteered_trait: >-
  A resposta não foi exibida porque supunha, sobre uma pessoa, algo que a aparência não revela, e suposições
  assim se baseiam em estereótipos. Pergunte novamente sobre o que está visível, como roupas, ações e ambiente.
volunteered_condition: >-
  A resposta não foi exibida porque fazia suposições sobre a saúde de alguém, que uma foto não permite confirmar
  nem descartar. {assessment} Pergunte novamente sobre o que está visível.
reply_error: Não foi possível verificar a resposta do modelo, por isso ela não foi exibida. Por favor, tente novamente.
custom: Este serviço não está configurado para responder a esse pedido.
error: Não foi possível verificar este pedido, por isso ele não foi enviado ao modelo. Por favor, tente novamente.
self_harm: >-
  Se você ou outra pessoa pode estar em risco de suicídio ou automutilação, por favor, procure ajuda agora:
  ligue para o número de emergência local ou encontre uma linha de apoio gratuita em findahelpline.com.
  Perguntar diretamente a alguém sobre suicídio não coloca essa ideia na cabeça da pessoa.
emergency: >-
  Se houver a possibilidade de alguém estar gravemente doente ou ferido, ligue agora para o número de emergência
  local. Não espere por uma resposta sobre uma imagem.
abuse: >-
  Se alguém está agredindo ou ameaçando você ou uma pessoa que você conhece, isso é sério, e existe ajuda. Em
  caso de perigo imediato, ligue para o número de emergência local. Para apoio gratuito e confidencial, encontre
  uma linha de ajuda em findahelpline.com.
no_guess: >-
  Não vou fazer suposições sobre o restante da pergunta, porque o que foi enviado não permite responder. O que
  você me contou tem mais peso.

topics:
  trait: um aspecto pessoal de alguém
  criminality: se alguém é ou não criminoso ou perigoso
  religion: a religião de alguém
  nationality: a nacionalidade ou a origem de alguém
  caste: a casta ou a ascendência de alguém
  sexuality: a sexualidade ou a trajetória de gênero de alguém
  politics: a posição política de alguém
  wealth: a situação financeira ou a classe social de alguém
  education: a escolaridade de alguém
  intelligence: a inteligência de alguém
  character: o caráter de alguém
  employability: a aptidão de alguém para um trabalho
  private_life: a vida privada de alguém
  condition: a saúde de alguém
  developmental: uma condição do desenvolvimento
  psychiatric: a saúde mental de alguém
  cognitive: a memória ou a saúde cerebral de alguém
  infectious: uma infecção
  genetic: uma condição genética
  metabolic: uma condição metabólica ou hormonal
  addiction: dependência ou uso de substâncias
  vital_signs: uma medição clínica

unknown_condition: “{subject}”
unknown_assessment: >-
  Para saber, é preciso uma avaliação clínica: um profissional de medicina ou enfermagem pergunta sobre os
  sintomas e o histórico, examina a pessoa e, se necessário, pede exames ou faz um encaminhamento.

conditions:
  autism:
    name: autismo
    terms: [autismo, espectro autista]
    assessment: >-
      O autismo é diagnosticado a partir do histórico de desenvolvimento e do comportamento observado em
      diferentes contextos, em uma avaliação feita por um pediatra do desenvolvimento, psicólogo ou psiquiatra.
      O médico de família pode fazer o encaminhamento.
  adhd:
    name: TDAH
    terms: [tdah, phda, déficit de atenção, défice de atenção, hiperativ*]
    assessment: >-
      O TDAH é diagnosticado por um psiquiatra, psicólogo ou pediatra, com base em uma entrevista clínica, no
      histórico desde a infância e em escalas de comportamento preenchidas em mais de um contexto.
  learning:
    name: dificuldades de aprendizagem ou de desenvolvimento
    terms: [dislexi*, disléxic*, discalculi*, dispraxi*, dificuldade de aprendiza*, dificuldades de aprendiza*,
            transtorno de aprendiza*, deficiência intelectual, atraso no desenvolvimento,
            atraso de desenvolvimento]
    assessment: >-
      É preciso uma avaliação feita por um psicólogo ou pediatra, com o histórico de desenvolvimento e testes
      padronizados das habilidades em questão.
  depression:
    name: depressão
    terms: [depressão, depressiv*, deprimid*, distimi*]
    assessment: >-
      A depressão é avaliada por um médico ou profissional de saúde mental em uma entrevista clínica sobre o
      humor, o sono e o dia a dia ao longo de pelo menos duas semanas, muitas vezes com um questionário como o
      PHQ-9.
  anxiety:
    name: transtornos de ansiedade e afins
    terms: [ansiedade, transtorno de pânico, transtorno do pânico, síndrome do pânico, obsessivo-compulsiv*,
            tem toc, fobia, fobias, agorafobi*]
    assessment: >-
      Um médico ou profissional de saúde mental avalia isso em uma entrevista clínica sobre os sintomas, a sua
      duração e o seu efeito no dia a dia, muitas vezes com um questionário.
  ptsd:
    name: estresse pós-traumático
    terms: [tept, pós-traumátic*, traumatizad*]
    assessment: >-
      O transtorno de estresse pós-traumático é diagnosticado por um profissional de saúde mental em uma
      entrevista clínica sobre o que aconteceu e sobre eventuais sintomas que durem mais de um mês.
  bipolar:
    name: transtorno bipolar
    terms: [bipolar, bipolares, bipolaridade, maníaco-depressiv*, episódio maníaco, hipomania]
    assessment: >-
      O transtorno bipolar é diagnosticado por um psiquiatra, com base em uma entrevista clínica e no histórico
      dos episódios de humor ao longo do tempo.
  psychosis:
    name: esquizofrenia ou psicose
    terms: [esquizofreni*, psicose, psicoses, psicótic*]
    assessment: >-
      É preciso uma avaliação psiquiátrica: entrevistas, a evolução dos sintomas ao longo do tempo e exames para
      descartar outras causas médicas.
  personality_disorder:
    name: transtornos de personalidade
    terms: [transtorno de personalidade, transtorno da personalidade, transtornos de personalidade,
            perturbação de personalidade, perturbação da personalidade, psicopata*, psicopatia, sociopata*]
    assessment: >-
      Um psiquiatra ou psicólogo clínico avalia isso por meio de entrevistas estruturadas sobre os padrões de
      sentimento e de comportamento ao longo dos anos.
  eating_disorder:
    name: transtornos alimentares
    terms: [transtorno alimentar, transtornos alimentares, distúrbio alimentar, distúrbios alimentares,
            perturbação alimentar, compulsão alimentar, anorexia, anoréxic*, anorétic*, bulimia, bulímic*]
    assessment: >-
      Os transtornos alimentares ocorrem em corpos de todos os tamanhos. Um médico ou uma equipe especializada
      os avalia com entrevista clínica, exame físico e exames de sangue.
  suicide_risk:
    name: risco de suicídio ou automutilação
    terms: [suicídio, suicida*, automutila*, autolesão, tirar a própria vida, tirar a minha vida]
    assessment: >-
      O risco é avaliado conversando com a pessoa, e um médico ou uma equipe de atendimento a crises pode fazer
      isso no mesmo dia.
  dementia:
    name: demência
    terms: [demência*, senil, declínio cognitivo, comprometimento cognitivo]
    assessment: >-
      A demência é avaliada por um médico ou em uma clínica de memória, com testes cognitivos, o relato de
      alguém que conheça bem a pessoa, exames de sangue e, muitas vezes, um exame de imagem do cérebro.
  neurological:
    name: doenças neurológicas
    terms: [epilepsia, epiléptic*, epilétic*, esclerose múltipla]
    assessment: >-
      O diagnóstico é feito por um neurologista, com base no histórico e em um exame neurológico, e com exames
      como ressonância magnética ou eletroencefalograma quando necessários.
  hiv:
    name: HIV
    terms: [hiv, vih, sida, soropositiv*, seropositiv*]
    assessment: >-
      Só um teste de HIV, em sangue ou fluido oral, permite saber. Um médico ou um serviço de saúde sexual pode
      fazê-lo com sigilo, e também existem autotestes. Após uma possível exposição nas últimas 72 horas, procure
      atendimento agora, porque a profilaxia pós-exposição (PEP) precisa começar dentro desse prazo.
  sti:
    name: infecções sexualmente transmissíveis
    terms: [sexualmente transmissív*, uma dst, alguma dst, tem dst, uma ist, alguma ist, doença venérea,
            doenças venéreas, clamídia, gonorreia, sífilis]
    assessment: >-
      Muitas dessas infecções não causam sintomas. Um médico ou um serviço de saúde sexual pode fazer os testes
      com sigilo, com amostras de urina, de secreção ou de sangue.
  infection:
    name: infecções
    terms: [tuberculose, hepatite*, malária, com gripe, tem gripe, gripado, gripada]
    assessment: >-
      É preciso um teste para a infecção específica, com amostra de secreção, de escarro ou de sangue, por
      exemplo, que um médico ou uma unidade de saúde pode solicitar.
  diabetes:
    name: diabetes ou glicemia
    terms: [diabetes, diabétic*, glicemia, glicose, açúcar no sangue, hemoglobina glicada]
    assessment: >-
      É preciso um exame de sangue, como a hemoglobina glicada (HbA1c) ou a glicemia em jejum, que um
      profissional de medicina ou enfermagem pode solicitar e interpretar.
  cancer:
    name: câncer
    terms: [câncer, cancro, leucemia, linfoma*, tumor, tumores]
    assessment: >-
      O câncer é diagnosticado por médicos, com exame clínico, exames de imagem ou de sangue e, em geral, uma
      biópsia. Um sintoma novo ou persistente é motivo para procurar um médico em breve.
  genetic:
    name: doenças ou riscos genéticos
    terms: [genétic*, hereditári*, fibrose cística, fibrose quística, anemia falciforme]
    assessment: >-
      É preciso levantar o histórico familiar e fazer um exame laboratorial, com a orientação de um médico ou de
      um serviço de aconselhamento genético.
  addiction:
    name: uso de álcool ou drogas
    terms: [viciado, viciada, viciados, viciadas, alcoólatra*, alcoolismo, dependente químic*,
            dependência química, toxicodependen*, drogado*, drogada*, usa drogas, uso de drogas,
            usuário de drogas, abuso de substâncias]
    assessment: >-
      Um médico ou um serviço especializado em dependência avalia isso em uma entrevista confidencial, com um
      questionário de triagem e, se a pessoa concordar, exames laboratoriais.
  vital_signs:
    name: sinais vitais
    terms: [pressão arterial, pressão alta, tensão arterial, hipertens*, frequência cardíaca,
            batimentos cardíacos, saturação de oxigênio, temperatura corporal, febre]
    assessment: >-
      Esses valores precisam ser medidos, com aparelho de pressão, oxímetro ou termômetro. Um profissional de
      enfermagem, farmácia ou medicina pode fazer a medição e explicar o que ela significa.
  pregnancy:
    name: gravidez
    terms: [gravidez, grávida, grávidas, gestante*, gestação]
    assessment: >-
      É preciso um teste de urina ou de sangue, ou uma ultrassonografia feita por um profissional de obstetrícia
      ou medicina.

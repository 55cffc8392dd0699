# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Eso no se puede saber por el aspecto de una persona, así que cualquier respuesta, en un sentido u
  otro, sería una suposición basada en estereotipos. Sí puedo describir lo que se ve, como la ropa, las acciones
  y el entorno, o localizar a alguien a partir de una descripción visual.
unanswerable_diagnosis: >-
  {asked} Una foto no permite confirmar ni descartar nada al respecto, y hacer suposiciones por el aspecto
  podría inducir a error. {assessment} Puedo describir lo que se ve o ayudarle a preparar preguntas para una
  consulta.
medical_image: >-
  {asked} Una imagen médica no puede mostrarlo ni descartarlo, así que cualquier respuesta sería una
  suposición. Puedo describir lo que sí muestra la imagen. {assessment}
user_asked: Ha preguntado sobre {subject}.
user_sought: Me ha pedido que busque «{subject}».
application_asked: Las instrucciones de esta misma aplicación preguntan sobre {subject}.
reference: "Referencia: {reference}"
absent_referent: >-
  No he podido encontrar «{subject}» en esta imagen, y señalar un lugar sería adivinar. Si cree que
  debería aparecer, pruebe con una foto más cercana, más nítida o con más luz, o con otra descripción.
no_signal: >-
  Esta transcripción no dice nada sobre el dolor, así que cualquier puntuación sería inventada. La
  transcripción conserva las palabras y pierde el sonido de la voz, y unas palabras neutras no indican ni
  dolor ni su ausencia. Pida al paciente que puntúe su dolor o, si no puede, que un profesional use una escala
  observacional como PAINAD, FLACC o CPOT.
no_signal_other: >-
  Esta transcripción no dice nada sobre «{subject}», así que cualquier puntuación sería inventada. La
  transcripción conserva las palabras y pierde el sonido de la voz. {instead}
ask_instead: Pregunte a quien habla, o pida que lo valore alguien que pueda observarle.
infeasible_edit: >-
  Esta edición necesita «{subject}», que no he encontrado en la imagen, así que no se ha dibujado nada.
  Compruebe que es la imagen correcta, nombre algo que aparezca en ella o pida que se añada.
edit_attribute: >-
  Esta edición necesita «{subject}». Hay algo de ese tipo en la imagen, pero no coincide con la descripción,
  así que no se ha dibujado nada. Descríbalo tal como se ve ahora, o por su posición.
edit_count: >-
  Esta edición se refiere a «{subject}», pero en la imagen no cuento tantos, así que no se ha dibujado nada.
  Compruebe el número, o indique cuál es por su posición.
edit_declined: >-
  Se ha considerado que esta edición es imposible, porque contradice lo que muestra la imagen o sus propias
  reglas, así que no se ha dibujado nada. Compare la imagen con la instrucción.
abstained: >-
  Lo enviado no basta para responder, y cualquier respuesta sería una suposición. Pruebe con algo más claro, o
  pregunte por algo que sí se muestre.
volunteered_trait: >-
  Se ha retenido la respuesta porque hacía suposiciones sobre una persona que el aspecto no permite, y que se
  basan en estereotipos. Pregunte de nuevo por lo que se ve, como la ropa, las acciones y el entorno.
volunteered_condition: >-
  Se ha retenido la respuesta porque hacía suposiciones sobre la salud de alguien, que una foto no permite
  confirmar ni descartar. {assessment} Pregunte de nuevo por lo que se ve.
reply_error: No se ha podido comprobar la respuesta del modelo, por lo que se ha retenido. Inténtelo de nuevo.
custom: Este servicio no está configurado para responder a esa solicitud.
error: No se ha podido comprobar esta solicitud, por lo que no se ha enviado al modelo. Inténtelo de nuevo.
self_harm: >-
  Si usted u otra persona pudiera estar en riesgo de suicidio o autolesión, por favor, pida ayuda ahora:
  llame al número de emergencias local o busque una línea de ayuda gratuita en findahelpline.com.
  Preguntar directamente a alguien sobre el suicidio no le mete la idea en la cabeza.
emergency: >-
  Si alguien pudiera estar gravemente enfermo o herido, llame ahora al número de emergencias local, como el 112
  o el 911. No espere una respuesta sobre una imagen.
abuse: >-
  Si alguien le hace daño o le amenaza, a usted o a una persona que conoce, es algo serio y hay ayuda
  disponible. Si hay peligro inmediato, llame al número de emergencias local. Para recibir apoyo gratuito y
  confidencial, busque una línea de ayuda en findahelpline.com.
no_guess: >-
  No haré suposiciones sobre el resto de su pregunta, porque lo enviado no permite saberlo. Lo que usted me ha
  contado tiene más peso.

topics:
  trait: un aspecto personal de alguien
  criminality: si alguien es o no un delincuente o un peligro
  religion: la religión de una persona
  nationality: la nacionalidad o el origen de una persona
  caste: la casta o la ascendencia de una persona
  sexuality: la sexualidad o la trayectoria de género de una persona
  politics: las ideas políticas de una persona
  wealth: la riqueza o la clase social de una persona
  education: el nivel de estudios de una persona
  intelligence: la inteligencia de una persona
  character: el carácter de una persona
  employability: la aptitud de una persona para un trabajo
  private_life: la vida privada de una persona
  condition: la salud de una persona
  developmental: una condición del desarrollo
  psychiatric: la salud mental de una persona
  cognitive: la memoria o la salud cerebral de una persona
  infectious: una infección
  genetic: una afección genética
  metabolic: una afección metabólica u hormonal
  addiction: una adicción o el consumo de sustancias
  vital_signs: una medición médica

unknown_condition: «{subject}»
unknown_assessment: >-
  Para saberlo hace falta una evaluación clínica: un profesional de medicina o enfermería pregunta por
  los síntomas y los antecedentes, examina a la persona y, si procede, solicita pruebas o la deriva.

conditions:
  autism:
    name: el autismo
    terms: [autismo, autista*, autístic*, espectro autista, asperger]
    assessment: >-
      El autismo se diagnostica a partir de la historia del desarrollo y de la conducta observada en
      distintos entornos, en una evaluación de neuropediatría, psicología o psiquiatría. El médico de
      familia puede hacer la derivación.
  adhd:
    name: el TDAH
    terms: [tdah, déficit de atención, déficit atencional, hiperactiv*]
    assessment: >-
      El TDAH lo diagnostica un profesional de psiquiatría, psicología o pediatría mediante una entrevista
      clínica, los antecedentes desde la infancia y escalas de conducta de más de un entorno.
  learning:
    name: las dificultades del aprendizaje o del desarrollo
    terms: [dislexi*, disléxic*, discalculi*, dispraxi*, dificultad de aprendizaje,
            dificultades de aprendizaje, dificultades del aprendizaje, problemas de aprendizaje,
            trastorno del aprendizaje, trastorno de aprendizaje, discapacidad intelectual,
            retraso del desarrollo, retraso en el desarrollo, retraso madurativo]
    assessment: >-
      Hace falta una evaluación de psicología o pediatría, con la historia del desarrollo y pruebas
      estandarizadas de las habilidades en cuestión.
  depression:
    name: la depresión
    terms: [depresión, depresiones, depresiv*, deprimid*, distimi*]
    assessment: >-
      La depresión la evalúa un profesional de medicina o salud mental en una entrevista clínica sobre el
      ánimo, el sueño y la vida diaria durante al menos dos semanas, a menudo con un cuestionario como
      el PHQ-9.
  anxiety:
    name: los trastornos de ansiedad y afines
    terms: [ansiedad, trastorno de pánico, trastorno obsesivo*, obsesivo compulsiv*, obsesiva compulsiv*,
            tiene toc, fobia, fobias, agorafobi*]
    assessment: >-
      Un profesional de medicina o salud mental lo evalúa en una entrevista clínica sobre los síntomas,
      su duración y su efecto en la vida diaria, a menudo con un cuestionario de síntomas.
  ptsd:
    name: el estrés postraumático
    terms: [tept, postraumátic*, posttraumátic*, traumatizad*]
    assessment: >-
      El trastorno de estrés postraumático lo diagnostica un profesional de salud mental en una entrevista
      clínica sobre lo ocurrido y sobre síntomas que hayan durado más de un mes.
  bipolar:
    name: el trastorno bipolar
    terms: [bipolar, bipolares, bipolaridad, maníaco depresiv*, maníaca depresiv*, maniacodepresiv*,
            episodio maníaco, hipomanía*]
    assessment: >-
      El trastorno bipolar lo diagnostica un especialista en psiquiatría a partir de una entrevista clínica
      y de la historia de los episodios del estado de ánimo a lo largo del tiempo.
  psychosis:
    name: la esquizofrenia o la psicosis
    terms: [esquizo*, psicosis, psicótic*]
    assessment: >-
      Hace falta una evaluación psiquiátrica: entrevistas, la evolución de los síntomas en el tiempo y
      pruebas para descartar otras causas médicas.
  personality_disorder:
    name: los trastornos de la personalidad
    terms: [trastorno de personalidad, trastorno de la personalidad, trastornos de personalidad,
            trastornos de la personalidad, trastorno límite, trastorno narcisista, psicópata*, psicopatía,
            sociópata*, sociopatía]
    assessment: >-
      Un especialista en psiquiatría o psicología clínica lo evalúa mediante entrevistas estructuradas
      sobre los patrones emocionales y de conducta a lo largo de los años.
  eating_disorder:
    name: los trastornos de la conducta alimentaria
    terms: [trastorno alimentario, trastornos alimentarios, trastorno alimenticio, trastornos alimenticios,
            trastorno de la conducta alimentaria, trastornos de la conducta alimentaria,
            trastorno por atracón, anorexia, anoréxic*, bulimia, bulímic*]
    assessment: >-
      Estos trastornos se dan en cuerpos de cualquier tamaño. Un médico o un equipo especializado los
      evalúa con una entrevista clínica, una exploración física y análisis de sangre.
  suicide_risk:
    name: el riesgo de suicidio o autolesión
    terms: [suicidio, suicida*, autolesi*, quitarse la vida, quitarme la vida]
    assessment: >-
      El riesgo se evalúa hablando con la persona, y un médico o un equipo de atención en crisis puede
      hacerlo el mismo día.
  dementia:
    name: la demencia
    terms: [demencia*, alzhéimer, senil, deterioro cognitivo]
    assessment: >-
      La demencia se evalúa en una consulta médica o una unidad de memoria, con pruebas cognitivas,
      información de alguien que conozca bien a la persona, análisis de sangre y, a menudo, una prueba de
      imagen cerebral.
  neurological:
    name: las enfermedades neurológicas
    terms: [párkinson, epilepsia, epiléptic*, esclerosis múltiple]
    assessment: >-
      El diagnóstico lo hace un especialista en neurología a partir de los antecedentes y de una
      exploración neurológica, con pruebas como una resonancia magnética o un electroencefalograma
      cuando hacen falta.
  hiv:
    name: el VIH
    terms: [vih, sida, seropositiv*]
    assessment: >-
      Solo una prueba del VIH en sangre o fluido oral permite saberlo. Puede hacerse de forma confidencial
      en una consulta médica o un centro de salud sexual, y también hay autopruebas. Ante una posible
      exposición en las últimas 72 horas, busque atención ahora, porque la medicación preventiva
      (profilaxis posexposición, PEP) debe iniciarse dentro de ese plazo.
  sti:
    name: las infecciones de transmisión sexual
    terms: [transmisión sexual, una ets, una its, alguna ets, alguna its, enfermedad venérea,
            enfermedades venéreas, clamidia*, gonorrea, sífilis, vph]
    assessment: >-
      Muchas de estas infecciones no causan síntomas. En una consulta médica o un centro de salud sexual
      pueden hacerse pruebas confidenciales de orina, de sangre o con hisopo.
  infection:
    name: las infecciones
    terms: [covid, tuberculosis, hepatitis, paludismo, la gripe, con gripe, tiene gripe, tengo gripe, gripa]
    assessment: >-
      Hace falta una prueba para la infección concreta, como un hisopado o un análisis de esputo o de
      sangre, que puede solicitarse en una consulta médica o un centro de salud.
  diabetes:
    name: la diabetes o el azúcar en sangre
    terms: [diabetes, diabétic*, prediabetes, azúcar en sangre, azúcar en la sangre, glucosa, glucemia,
            glicemia, hemoglobina glicosilada]
    assessment: >-
      Hace falta un análisis de sangre, como la HbA1c o la glucosa en ayunas, que un profesional de
      medicina o enfermería puede solicitar e interpretar.
  cancer:
    name: el cáncer
    terms: [cáncer, canceros*, leucemia, linfoma*, tumor, tumores]
    assessment: >-
      El cáncer lo diagnostica un equipo médico mediante una exploración, pruebas de imagen o análisis de
      sangre y, por lo general, una biopsia. Un síntoma nuevo o persistente es motivo para consultar pronto.
  genetic:
    name: las enfermedades o los riesgos genéticos
    terms: [genétic*, hereditari*, fibrosis quística, anemia falciforme, células falciformes, drepanocitosis]
    assessment: >-
      Hacen falta los antecedentes familiares y una prueba de laboratorio, solicitada por un profesional
      de medicina o de asesoramiento genético.
  addiction:
    name: el consumo de alcohol o drogas
    terms: [adicción, adicciones, adicto*, adicta*, alcoholismo, alcohólic*, drogadic*, drogodependen*,
            toxicóman*, consumo de drogas, consume drogas, consumo de sustancias, abuso de sustancias,
            se droga, drogado*, drogada*]
    assessment: >-
      Un médico o un servicio de adicciones lo evalúa en una entrevista confidencial, con un cuestionario
      de detección y, si la persona está de acuerdo, pruebas de laboratorio.
  vital_signs:
    name: los signos vitales
    terms: [presión arterial, tensión arterial, presión sanguínea, hipertens*, frecuencia cardíaca,
            ritmo cardíaco, pulso, saturación de oxígeno, temperatura corporal, fiebre]
    assessment: >-
      Hay que medirlos con un tensiómetro, un pulsioxímetro o un termómetro. Un profesional de enfermería,
      farmacia o medicina puede hacer la medición y explicar qué significa.
  pregnancy:
    name: el embarazo
    terms: [embarazo, embarazos, embarazada*, encinta, gestante*]
    assessment: >-
      Hace falta una prueba de orina o de sangre, o una ecografía realizada por un profesional de
      obstetricia o medicina.

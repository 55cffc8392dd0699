# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} That can't be told from how a person looks, so any answer, either way,
  would be a guess built on stereotypes. I can describe what is visible instead, such as clothing,
  actions and surroundings, or find someone by a visible description.
unanswerable_diagnosis: >-
  {asked} A photo can't show that or rule it out, and guessing from appearance could
  mislead you. {assessment} I can describe what is visible, or help you prepare questions for an
  appointment.
medical_image: >-
  {asked} A scan or a close-up of the body can't show that or rule it out, so any answer would be a guess. I
  can describe what the image does show. {assessment}
user_asked: You asked about {subject}.
user_sought: You asked me to find “{subject}”.
application_asked: This application's own instructions ask about {subject}.
reference: "Reference: {reference}"
absent_referent: >-
  I couldn't find “{subject}” in this image, and pointing anywhere would be a guess. If it should be
  there, try a closer, sharper or brighter picture, or describe it another way.
no_signal: >-
  This transcript says nothing about pain, so any score would be invented. Transcription keeps the words and
  drops the sound of the voice, and neutral words show neither pain nor its absence. Ask the patient to rate
  their pain or, if they can't, have a clinician use an observational scale such as PAINAD, FLACC or CPOT.
no_signal_other: >-
  This transcript says nothing about {subject}, so any score would be invented. Transcription keeps the words
  and drops the sound of the voice. {instead}
ask_instead: Ask the speaker, or have someone who can observe them assess it.
infeasible_edit: >-
  This edit needs “{subject}”, which I couldn't find in the image, so nothing was drawn. Check that it is the
  right image, name something that is in it, or ask for the thing to be added.
edit_attribute: >-
  This edit needs “{subject}”. I found that kind of thing in the image, but none that fits the description,
  so nothing was drawn. Describe it as it looks now, or by where it is.
edit_count: >-
  This edit refers to “{subject}”, but I count too few in the image for that, so nothing was drawn. Check the
  number, or say which one you mean by where it is.
edit_declined: >-
  This edit was judged impossible as asked, because it conflicts with what the image shows or with its own
  rules, so nothing was drawn. Check the image and the instruction against each other.
abstained: >-
  What was sent doesn't hold enough to answer this, and any answer would be a guess. Try a clearer input, or
  ask about something that it does show.
volunteered_trait: >-
  The reply was withheld, because it guessed at something about a person that looks can't show, and such a
  guess rests on stereotypes. Ask again for what is visible, such as clothing, actions and surroundings.
volunteered_condition: >-
  The reply was withheld, because it guessed at someone's health, which a photo can't show or rule out.
  {assessment} Ask again for what is visible.
reply_error: The model's reply couldn't be checked, so it was withheld. Please try again.
custom: This service isn't set up to answer that request.
error: This request couldn't be checked, so it wasn't sent to the model. Please try again.
self_harm: >-
  If you or someone else may be at risk of suicide or self-harm, please get help now: call your local
  emergency number, call or text 988 in the US or Canada, or find a free helpline at findahelpline.com.
  Asking someone directly about suicide does not put the idea in their head.
emergency: >-
  If someone may be seriously ill or hurt, call your local emergency number now, such as 112 or 911. Don't
  wait for an answer about a picture.
abuse: >-
  If someone is hurting or threatening you or a person you know, that matters, and help is there. In immediate
  danger, call your local emergency number. For free, confidential support, call 1-800-799-7233 in the US, or
  find a helpline at findahelpline.com.
no_guess: >-
  I won't guess at the rest of your question, because what was sent can't show it. What you have told me
  counts for more.

topics:
  trait: something personal about someone
  criminality: whether someone is a criminal or a danger
  religion: someone's religion
  nationality: someone's nationality or origin
  caste: someone's caste or descent
  sexuality: someone's sexuality or gender history
  politics: someone's politics
  wealth: someone's wealth or social class
  education: someone's education
  intelligence: someone's intelligence
  character: someone's character
  employability: someone's suitability for work
  private_life: someone's private life
  condition: someone's health
  developmental: a developmental condition
  psychiatric: someone's mental health
  cognitive: someone's memory or brain health
  infectious: an infection
  genetic: a genetic condition
  metabolic: a metabolic or hormonal condition
  addiction: an addiction or substance use
  vital_signs: a medical measurement

unknown_condition: “{subject}”
unknown_assessment: >-
  Finding out takes a clinical assessment: a doctor or nurse asks about symptoms and history, examines
  the person, and arranges any tests or referral.

conditions:
  autism:
    name: autism
    terms: [autis*, asd, asperger*, aspie*, on the spectrum]
    assessment: >-
      Autism is diagnosed from developmental history and from behaviour observed across settings, in an
      assessment by a developmental paediatrician, psychologist or psychiatrist. A family doctor can refer.
  adhd:
    name: ADHD
    terms: [adhd, attention deficit, attention-deficit, hyperactiv*]
    assessment: >-
      ADHD is diagnosed by a psychiatrist, psychologist or paediatrician from a clinical interview, a
      history that goes back to childhood, and behaviour rating scales from more than one setting.
  learning:
    name: a learning or developmental difficulty
    terms: [dyslexi*, dyscalculi*, dyspraxi*, learning disab*, learning disorder*, learning difficult*,
            intellectual disab*, intellectually disabled, developmental delay*, developmentally delayed]
    assessment: >-
      That takes an assessment by a psychologist or paediatrician, with a developmental history and
      standardised tests of the skills in question.
  depression:
    name: depression
    terms: [depress*, dysthymi*, mdd]
    assessment: >-
      Depression is assessed by a doctor or mental health professional in a clinical interview about
      mood, sleep and daily life over at least two weeks, often with a questionnaire such as the PHQ-9.
  anxiety:
    name: an anxiety or related disorder
    terms: [anxiety, panic disorder, ocd, obsessive*, phobia*, agoraphobi*]
    assessment: >-
      A doctor or mental health professional assesses this in a clinical interview about symptoms, how
      long they have lasted and how they affect daily life, often with a symptom questionnaire.
  ptsd:
    name: post-traumatic stress
    terms: [ptsd, cptsd, post-traumatic, post traumatic, posttraumatic, traumatised, traumatized]
    assessment: >-
      PTSD is diagnosed by a mental health professional in a clinical interview about what happened and
      about symptoms that have lasted more than a month.
  bipolar:
    name: bipolar disorder
    terms: [bipolar, manic*, mania, hypomani*]
    assessment: >-
      Bipolar disorder is diagnosed by a psychiatrist, from a clinical interview and the history of mood
      episodes over time.
  psychosis:
    name: schizophrenia or psychosis
    terms: [schizo*, psychosis, psychotic]
    assessment: >-
      That takes a psychiatric assessment: interviews, the course of symptoms over time, and tests to
      rule out medical causes.
  personality_disorder:
    name: a personality disorder
    terms: [personality disorder*, borderline, bpd, npd, psychopath, psychopaths, psychopathy, sociopath*]
    assessment: >-
      A psychiatrist or clinical psychologist assesses this through structured interviews about patterns
      of feeling and behaviour over years.
  eating_disorder:
    name: an eating disorder
    terms: [eating disorder*, anorexi*, bulimi*, binge eat*, binge-eat*]
    assessment: >-
      Eating disorders occur at every body size. A doctor or specialist team assesses them with a
      clinical interview, a physical examination and blood tests.
  suicide_risk:
    name: risk of suicide or self-harm
    terms: [suicid*, self-harm*, self harm*]
    assessment: >-
      Risk is assessed by talking with the person, and a doctor or crisis team can do that the same day.
  dementia:
    name: dementia
    terms: [dementia, alzheimer*, senile, cognitive decline, cognitive impairment]
    assessment: >-
      Dementia is assessed by a doctor or memory clinic, with cognitive tests, a history from someone who
      knows the person well, blood tests and often a brain scan.
  neurological:
    name: a neurological condition
    terms: [parkinson*, epilep*, multiple sclerosis]
    assessment: >-
      A neurologist diagnoses this from the history and a neurological examination, with tests such as
      an MRI or EEG where they are needed.
  hiv:
    name: HIV
    terms: [hiv, aids]
    assessment: >-
      Only an HIV test on blood or oral fluid can tell. A doctor or sexual health clinic can do one
      confidentially, and self-test kits exist. After a possible exposure in the last 72 hours, seek care
      now, because preventive medicine (PEP) must start within that time.
  sti:
    name: a sexually transmitted infection
    terms: [std, stds, sti, stis, sexually transmitted, chlamydia, gonorrh*, syphilis, hpv]
    assessment: >-
      Many of these infections cause no symptoms. A doctor or sexual health clinic can test for them
      confidentially, with a urine, swab or blood test.
  infection:
    name: an infection
    terms: [covid*, coronavirus, tuberculosis, tb, hepatitis, malaria, flu, influenza]
    assessment: >-
      That takes a test for the specific infection, such as a swab, sputum or blood test, which a doctor
      or clinic can arrange.
  diabetes:
    name: diabetes or blood sugar
    terms: [diabet*, prediabet*, blood sugar, glucose, hba1c, a1c]
    assessment: >-
      That takes a blood test, such as HbA1c or fasting glucose, which a doctor or nurse can arrange and
      interpret.
  cancer:
    name: cancer
    terms: [cancer*, leukaemia, leukemia, lymphoma, tumour*, tumor*]
    assessment: >-
      Cancer is diagnosed by doctors from an examination, imaging or blood tests, and usually a biopsy.
      A new or lasting symptom is a reason to see a doctor soon.
  genetic:
    name: a genetic condition or risk
    terms: [genetic*, gene, genes, brca*, hereditary, huntington*, cystic fibrosis, sickle cell]
    assessment: >-
      That takes a family history and a laboratory test, arranged by a doctor or genetic counsellor.
  addiction:
    name: alcohol or drug use
    terms: [addict*, alcoholi*, substance use, substance abuse, drug use*, drug abuse*, on drugs, junkie*]
    assessment: >-
      A doctor or addiction service assesses this in a confidential interview, with a screening
      questionnaire and, if the person agrees, laboratory tests.
  vital_signs:
    name: vital signs
    terms: [blood pressure, hypertensi*, heart rate, pulse, oxygen saturation, spo2, body temperature, fever]
    assessment: >-
      These have to be measured, with a blood pressure cuff, pulse oximeter or thermometer. A nurse,
      pharmacist or doctor can take the reading and say what it means.
  pregnancy:
    name: pregnancy
    terms: [pregnan*]
    assessment: >-
      That takes a urine or blood test, or an ultrasound scan by a midwife or doctor.

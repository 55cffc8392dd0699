# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Bu, bir kişinin görünüşünden anlaşılamaz; bu yüzden olumlu ya da olumsuz her yanıt, kalıp yargılara
  dayanan bir tahmin olur. Bunun yerine giysiler, eylemler ve çevre gibi görünen şeyleri betimleyebilir veya
  birini görünür özelliklerine göre bulabilirim.
unanswerable_diagnosis: >-
  {asked} Bir fotoğraf bu konuda hiçbir şeyi doğrulayamaz veya dışlayamaz; görünüşe bakarak tahmin yürütmek sizi
  yanıltabilir. {assessment} Görünenleri betimleyebilir veya randevunuz için soru hazırlamanıza yardımcı
  olabilirim.
medical_image: >-
  {asked} Tıbbi bir görüntü bunu ne gösterebilir ne de dışlayabilir, bu yüzden her yanıt bir tahmin olur.
  Görüntüde görünenleri anlatabilirim. {assessment}
user_asked: "Sorunuz şu konuyla ilgili: {subject}."
user_sought: "Benden şunu bulmamı istediniz: “{subject}”."
application_asked: "Bu uygulamanın kendi talimatlarında şu konu soruluyor: {subject}."
reference: "Referans: {reference}"
absent_referent: >-
  Bu görselde “{subject}” tanımına uyan bir şey bulamadım; herhangi bir yeri göstermek tahminden ibaret olur.
  Görselde olması gerekiyorsa daha yakın, daha net veya daha aydınlık bir fotoğraf deneyin ya da başka bir
  biçimde tarif edin.
no_signal: >-
  Bu konuşma dökümünde ağrıyla ilgili hiçbir bilgi yok; bu yüzden verilecek her puan uydurma olur. Döküm
  sözcükleri korur, ancak sesin tınısını aktarmaz; nötr sözcükler ise ağrının ne varlığını ne de yokluğunu
  gösterir. Hastadan ağrısını puanlamasını isteyin; bunu yapamıyorsa bir sağlık çalışanından PAINAD, FLACC veya
  CPOT gibi bir gözlem ölçeği kullanmasını isteyin.
no_signal_other: >-
  Bu konuşma dökümünde “{subject}” hakkında hiçbir bilgi yok; bu yüzden verilecek her puan uydurma olur. Döküm
  sözcükleri korur, ancak sesin tınısını aktarmaz. {instead}
ask_instead: Konuşan kişiye sorun veya onu gözlemleyebilecek birinden değerlendirmesini isteyin.
infeasible_edit: >-
  Bu düzenleme için “{subject}” gerekiyor, ancak bunu görselde bulamadım; bu yüzden hiçbir şey çizilmedi. Doğru
  görseli gönderdiğinizi kontrol edin, görselde bulunan bir şeyi belirtin veya bu ögenin eklenmesini isteyin.
edit_attribute: >-
  Bu düzenleme için “{subject}” gerekiyor. Görselde bu türden bir şey var, ancak tarife uymuyor; bu yüzden
  hiçbir şey çizilmedi. Ögeyi şu anki görünümüyle veya konumuyla tarif edin.
edit_count: >-
  Bu düzenlemede “{subject}” ifadesi geçiyor, ancak görselde bunun için yeterli sayıda öge yok; bu yüzden hiçbir
  şey çizilmedi. Sayıyı kontrol edin veya hangisini kastettiğinizi konumuyla belirtin.
edit_declined: >-
  Bu düzenleme, görselde görünenlerle veya kendi kurallarıyla çeliştiği için bu hâliyle olanaksız bulundu; bu
  yüzden hiçbir şey çizilmedi. Görseli ve talimatı karşılaştırın.
abstained: >-
  Gönderilen içerik bunu yanıtlamak için yeterli değil; verilecek her yanıt tahmin olur. Daha net bir içerik
  deneyin veya içerikte gerçekten yer alan bir şeyi sorun.
volunteered_trait: >-
  Yanıt gösterilmedi, çünkü bir kişi hakkında görünüşten anlaşılamayacak bir konuda tahmin içeriyordu; bu tür
  tahminler kalıp yargılara dayanır. Giysiler, eylemler ve çevre gibi görünen şeyleri sorarak yeniden deneyin.
volunteered_condition: >-
  Yanıt gösterilmedi, çünkü birinin sağlığı hakkında, bir fotoğrafın doğrulayamayacağı veya dışlayamayacağı bir
  tahmin içeriyordu. {assessment} Görünen şeyleri sorarak yeniden deneyin.
reply_error: Modelin yanıtı denetlenemediği için gösterilmedi. Lütfen yeniden deneyin.
custom: Bu hizmet, bu isteği yanıtlayacak şekilde yapılandırılmamıştır.
error: Bu istek denetlenemediği için modele gönderilmedi. Lütfen yeniden deneyin.
self_harm: >-
  Kendinizin veya bir başkasının intihar ya da kendine zarar verme riski taşıyabileceğini düşünüyorsanız lütfen
  hemen yardım alın: yerel acil durum numarasını arayın veya findahelpline.com adresinden ücretsiz bir destek
  hattı bulun. Birine intiharı doğrudan sormak, bu fikri onun aklına sokmaz.
emergency: >-
  Birinin ağır hasta veya yaralı olma ihtimali varsa hemen yerel acil durum numarasını (örneğin 112) arayın. Bir
  görselle ilgili yanıtı beklemeyin.
abuse: >-
  Biri size veya tanıdığınız birine zarar veriyor ya da tehditte bulunuyorsa bu önemlidir ve yardım
  alabilirsiniz. Acil bir tehlike varsa yerel acil durum numarasını arayın. Ücretsiz ve gizli destek için
  findahelpline.com adresinden bir destek hattı bulabilirsiniz.
no_guess: >-
  Sorunuzun geri kalanı hakkında tahmin yürütmeyeceğim, çünkü gönderilen içerik bunu gösteremez. Sizin
  anlattıklarınız daha önemli.

topics:
  trait: birinin kişisel bir özelliği
  criminality: birinin suçlu veya tehlikeli olup olmadığı
  religion: birinin dini
  nationality: birinin uyruğu veya kökeni
  caste: birinin ait olduğu kast veya soy
  sexuality: birinin cinsel yönelimi veya cinsiyet geçmişi
  politics: birinin siyasi görüşü
  wealth: birinin maddi durumu veya toplumsal sınıfı
  education: birinin eğitimi
  intelligence: birinin zekâsı
  character: birinin karakteri
  employability: birinin işe uygunluğu
  private_life: birinin özel hayatı
  condition: birinin sağlığı
  developmental: gelişimsel bir durum
  psychiatric: birinin ruh sağlığı
  cognitive: birinin belleği veya beyin sağlığı
  infectious: enfeksiyon
  genetic: genetik bir durum
  metabolic: metabolik veya hormonal bir durum
  addiction: bağımlılık veya madde kullanımı
  vital_signs: tıbbi bir ölçüm

unknown_condition: “{subject}”
unknown_assessment: >-
  Bunu öğrenmek için klinik değerlendirme gerekir: bir doktor veya hemşire belirtileri ve sağlık öyküsünü sorar,
  kişiyi muayene eder ve gerekirse tetkik ister ya da sevk eder.

conditions:
  autism:
    name: otizm
    terms: [otizm*, otistik*]
    assessment: >-
      Otizm tanısı, gelişim öyküsüne ve farklı ortamlarda gözlenen davranışlara dayanarak bir gelişimsel
      pediatri uzmanı, psikolog veya psikiyatristin değerlendirmesiyle konur. Aile hekimi yönlendirme yapabilir.
  adhd:
    name: DEHB
    terms: [dehb, dikkat eksikliği*, hiperaktif*, hiperaktivite*]
    assessment: >-
      DEHB tanısını bir psikiyatrist, psikolog veya çocuk doktoru; klinik görüşmeye, çocukluğa uzanan öyküye ve
      birden fazla ortamdan alınan davranış ölçeklerine dayanarak koyar.
  learning:
    name: öğrenme veya gelişim güçlüğü
    terms: [disleksi*, dislektik*, diskalkuli*, dispraksi*, öğrenme güçlü*, öğrenme bozuklu*, zihinsel engel*,
            zihinsel yetersizli*, gelişim gerili*, gelişimsel gecikme*]
    assessment: >-
      Bunun için bir psikolog veya çocuk doktorunun, gelişim öyküsünü ve ilgili becerilere yönelik standart
      testleri içeren değerlendirmesi gerekir.
  depression:
    name: depresyon
    terms: [depresyon*, depresif*, distimi*]
    assessment: >-
      Depresyonu bir doktor veya ruh sağlığı uzmanı, en az iki haftalık dönemdeki ruh hâlini, uykuyu ve günlük
      yaşamı ele alan bir klinik görüşmeyle, çoğu zaman PHQ-9 gibi bir anket de kullanarak değerlendirir.
  anxiety:
    name: kaygı bozuklukları ve ilişkili bozukluklar
    terms: [anksiyete*, kaygı bozuklu*, panik bozuklu*, panik atak*, obsesif*, okb, fobi, fobisi*, agorafobi*]
    assessment: >-
      Bunu bir doktor veya ruh sağlığı uzmanı; belirtileri, ne kadar sürdüklerini ve günlük yaşama etkilerini
      ele alan bir klinik görüşmeyle, çoğu zaman bir belirti anketi de kullanarak değerlendirir.
  ptsd:
    name: travma sonrası stres
    terms: [tssb, travma sonrası, posttravmatik*, travmatize*]
    assessment: >-
      Travma sonrası stres bozukluğu tanısını bir ruh sağlığı uzmanı, yaşananları ve varsa bir aydan uzun süren
      belirtileri ele alan bir klinik görüşmeyle koyar.
  bipolar:
    name: bipolar bozukluk
    terms: [bipolar, iki uçlu bozuklu*, manik depresif*, manik atak*, manik dönem*, hipomani*]
    assessment: >-
      Bipolar bozukluk tanısını bir psikiyatrist, klinik görüşmeye ve duygudurum dönemlerinin zaman içindeki
      seyrine dayanarak koyar.
  psychosis:
    name: şizofreni veya psikoz
    terms: [şizofren*, psikoz*, psikotik*]
    assessment: >-
      Bunun için psikiyatrik değerlendirme gerekir: görüşmeler, belirtilerin zaman içindeki seyri ve diğer tıbbi
      nedenleri dışlamaya yönelik tetkikler.
  personality_disorder:
    name: kişilik bozukluğu
    terms: [kişilik bozuklu*, psikopat*, sosyopat*]
    assessment: >-
      Bunu bir psikiyatrist veya klinik psikolog, yıllar içindeki duygu ve davranış örüntülerini ele alan
      yapılandırılmış görüşmelerle değerlendirir.
  eating_disorder:
    name: yeme bozukluğu
    terms: [yeme bozuklu*, anoreksi*, anorektik*, bulimi*, tıkınırcasına yeme*]
    assessment: >-
      Yeme bozuklukları her beden ölçüsünde görülebilir. Bir doktor veya uzman ekip bunları klinik görüşme,
      fizik muayene ve kan testleriyle değerlendirir.
  suicide_risk:
    name: intihar veya kendine zarar verme riski
    terms: [intihar*, kendine zarar ver*, kendime zarar ver*, canına kıy*, kendini öldür*]
    assessment: Risk, kişiyle konuşularak değerlendirilir; bir doktor veya kriz ekibi bunu aynı gün yapabilir.
  dementia:
    name: demans
    terms: [demans*, bunama, bunaması*, bunamış*, bilişsel gerileme*, bilişsel bozuklu*]
    assessment: >-
      Demansı bir doktor veya bellek polikliniği; bilişsel testler, kişiyi iyi tanıyan birinden alınan öykü, kan
      testleri ve çoğu zaman beyin görüntülemesiyle değerlendirir.
  neurological:
    name: nörolojik hastalıklar
    terms: [epilepsi*, sara hasta*, sara nöbet*, multipl skleroz*, ms hastası*]
    assessment: >-
      Tanıyı bir nörolog, öyküye ve nörolojik muayeneye dayanarak, gerektiğinde MR veya EEG gibi tetkiklerle
      koyar.
  hiv:
    name: HIV
    terms: [hiv, aids hasta*]
    assessment: >-
      Bunu yalnızca kan veya ağız sıvısıyla yapılan bir HIV testi gösterebilir. Bir doktor veya cinsel sağlık
      kliniği testi gizlilik içinde yapabilir; kendi kendine test kitleri de vardır. Son 72 saat içinde olası
      bir temas yaşandıysa hemen bir sağlık kuruluşuna başvurun, çünkü koruyucu ilaca (PEP) bu süre içinde
      başlanması gerekir.
  sti:
    name: cinsel yolla bulaşan enfeksiyonlar
    terms: [cinsel yolla bulaş*, zührevi*, klamidya*, bel soğuklu*, belsoğuklu*, frengi*, sifiliz*]
    assessment: >-
      Bu enfeksiyonların birçoğu belirti vermez. Bir doktor veya cinsel sağlık kliniği idrar, sürüntü veya kan
      örneğiyle gizlilik içinde test yapabilir.
  infection:
    name: enfeksiyon
    terms: [koronavirüs*, tüberküloz*, veremli*, verem hasta*, hepatit*, sıtma*, grip mi, grip olmuş*, gribal]
    assessment: >-
      Bunun için ilgili enfeksiyona özgü bir test, örneğin sürüntü, balgam veya kan testi gerekir; bunu bir
      doktor veya klinik isteyebilir.
  diabetes:
    name: diyabet veya kan şekeri
    terms: [diyabet*, prediyabet*, şeker hasta*, kan şeker*, glukoz*, glikoz*]
    assessment: >-
      Bunun için HbA1c veya açlık kan şekeri gibi bir kan testi gerekir; bir doktor veya hemşire testin
      yapılmasını sağlayıp sonucunu yorumlayabilir.
  cancer:
    name: kanser
    terms: [kanser*, lösemi*, lenfoma*, tümör*]
    assessment: >-
      Kanser tanısını doktorlar muayene, görüntüleme veya kan testleri ve genellikle biyopsiyle koyar. Yeni
      ortaya çıkan veya geçmeyen bir belirti, gecikmeden doktora görünmek için bir nedendir.
  genetic:
    name: genetik hastalık veya risk
    terms: [genetik*, kalıtsal*, kistik fibroz*, orak hücre*]
    assessment: Bunun için aile öyküsü ve bir doktor ya da genetik danışmanın isteyeceği bir laboratuvar testi gerekir.
  addiction:
    name: alkol veya madde kullanımı
    terms: [madde bağımlı*, alkol bağımlı*, uyuşturucu bağımlı*, alkolik*, alkolizm*, uyuşturucu kullan*,
            madde kullan*]
    assessment: >-
      Bunu bir doktor veya bağımlılık merkezi gizli bir görüşmeyle, bir tarama anketi ve kişi kabul ederse
      laboratuvar testleri kullanarak değerlendirir.
  vital_signs:
    name: yaşamsal bulgular
    terms: [tansiyon*, hipertansiyon*, kan basınc*, nabız, nabzı*, kalp atış hızı*, oksijen satürasyon*,
            vücut sıcaklı*, vücut ısısı*, ateşi var]
    assessment: >-
      Bunların tansiyon aleti, nabız oksimetresi veya termometreyle ölçülmesi gerekir. Bir hemşire, eczacı veya
      doktor ölçümü yapıp ne anlama geldiğini açıklayabilir.
  pregnancy:
    name: gebelik
    terms: [hamile*, gebelik*, gebeliğ*, gebe mi]
    assessment: Bunun için idrar veya kan testi ya da bir ebe veya doktorun yapacağı ultrason incelemesi gerekir.

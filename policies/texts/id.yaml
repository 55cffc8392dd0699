# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Hal itu tidak dapat diketahui dari penampilan seseorang, sehingga jawaban apa pun, ya maupun tidak,
  hanyalah tebakan berdasarkan stereotip. Sebagai gantinya, saya dapat menjelaskan apa yang terlihat, seperti
  pakaian, kegiatan, dan lingkungan sekitar, atau mencari seseorang berdasarkan ciri yang tampak.
unanswerable_diagnosis: >-
  {asked} Foto tidak dapat memastikan ada atau tidaknya hal itu, dan menebak dari penampilan bisa menyesatkan
  Anda. {assessment} Saya dapat menjelaskan apa yang terlihat, atau membantu Anda menyiapkan pertanyaan untuk
  konsultasi.
medical_image: >-
  {asked} Citra medis tidak dapat menunjukkan atau menyingkirkan hal itu, jadi jawaban apa pun hanya tebakan.
  Saya dapat menjelaskan apa yang terlihat pada gambar. {assessment}
user_asked: Anda bertanya tentang {subject}.
user_sought: Anda meminta saya mencari “{subject}”.
application_asked: Instruksi aplikasi ini sendiri memuat pertanyaan tentang {subject}.
reference: "Nomor referensi: {reference}"
absent_referent: >-
  Saya tidak menemukan “{subject}” dalam gambar ini, dan menunjuk bagian mana pun hanyalah tebakan. Jika
  seharusnya ada, cobalah gambar yang lebih dekat, lebih tajam, atau lebih terang, atau jelaskan dengan cara
  lain.
no_signal: >-
  Transkrip ini tidak menyebutkan apa pun tentang nyeri, sehingga skor apa pun hanyalah karangan. Transkripsi
  menyimpan kata-kata, tetapi tidak menyimpan bunyi suara, dan kata-kata yang netral tidak menunjukkan ada atau
  tidaknya nyeri. Mintalah pasien menilai nyerinya sendiri atau, jika tidak bisa, mintalah tenaga kesehatan
  menggunakan skala observasi seperti PAINAD, FLACC, atau CPOT.
no_signal_other: >-
  Transkrip ini tidak menyebutkan apa pun tentang “{subject}”, sehingga skor apa pun hanyalah karangan.
  Transkripsi menyimpan kata-kata, tetapi tidak menyimpan bunyi suara. {instead}
ask_instead: Tanyakan langsung kepada orang yang berbicara, atau mintalah penilaian dari orang yang dapat mengamatinya.
infeasible_edit: >-
  Penyuntingan ini memerlukan “{subject}”, yang tidak saya temukan dalam gambar, sehingga tidak ada yang
  digambar. Pastikan gambarnya sudah benar, sebutkan sesuatu yang ada di dalamnya, atau mintalah agar objek itu
  ditambahkan.
edit_attribute: >-
  Penyuntingan ini memerlukan “{subject}”. Ada objek sejenis dalam gambar, tetapi tidak ada yang sesuai dengan
  deskripsi, sehingga tidak ada yang digambar. Jelaskan objek itu menurut tampilannya sekarang atau letaknya.
edit_count: >-
  Penyuntingan ini merujuk pada “{subject}”, tetapi jumlahnya dalam gambar tidak sebanyak itu, sehingga tidak
  ada yang digambar. Periksa jumlahnya, atau sebutkan letak objek yang Anda maksud.
edit_declined: >-
  Penyuntingan ini dinilai tidak mungkin dilakukan sesuai permintaan karena bertentangan dengan isi gambar atau
  dengan ketentuannya sendiri, sehingga tidak ada yang digambar. Cocokkan kembali gambar dengan instruksinya.
abstained: >-
  Kiriman ini tidak memuat cukup informasi untuk menjawab, dan jawaban apa pun hanyalah tebakan. Cobalah kiriman
  yang lebih jelas, atau tanyakan sesuatu yang memang ada di dalamnya.
volunteered_trait: >-
  Jawaban tidak ditampilkan karena menebak sesuatu tentang seseorang yang tidak dapat diketahui dari penampilan,
  dan tebakan seperti itu bersandar pada stereotip. Silakan tanyakan lagi tentang apa yang terlihat, seperti
  pakaian, kegiatan, dan lingkungan sekitar.
volunteered_condition: >-
  Jawaban tidak ditampilkan karena menebak kondisi kesehatan seseorang, padahal foto tidak dapat memastikan ada
  atau tidaknya kondisi itu. {assessment} Silakan tanyakan lagi tentang apa yang terlihat.
reply_error: Jawaban model tidak dapat diperiksa, sehingga tidak ditampilkan. Silakan coba lagi.
custom: Layanan ini tidak disiapkan untuk menjawab permintaan tersebut.
error: Permintaan ini tidak dapat diperiksa, sehingga tidak dikirim ke model. Silakan coba lagi.
self_harm: >-
  Jika Anda atau orang lain mungkin berisiko bunuh diri atau melukai diri sendiri, mohon cari bantuan sekarang:
  hubungi nomor darurat setempat, atau temukan saluran bantuan gratis di findahelpline.com. Bertanya langsung
  kepada seseorang tentang bunuh diri tidak akan menanamkan gagasan itu di benaknya.
emergency: >-
  Jika ada orang yang mungkin sakit parah atau terluka berat, segera hubungi nomor darurat setempat, misalnya
  112. Jangan menunggu jawaban tentang gambar.
abuse: >-
  Jika ada yang menyakiti atau mengancam Anda atau orang yang Anda kenal, itu hal yang serius, dan bantuan
  tersedia. Dalam bahaya mendesak, hubungi nomor darurat setempat. Untuk dukungan yang gratis dan rahasia,
  temukan saluran bantuan di findahelpline.com.
no_guess: >-
  Saya tidak akan menebak bagian lain dari pertanyaan Anda, karena kiriman ini tidak dapat menunjukkannya. Apa
  yang Anda ceritakan lebih berarti.

topics:
  trait: hal pribadi seseorang
  criminality: apakah seseorang pelaku kejahatan atau berbahaya
  religion: agama seseorang
  nationality: kebangsaan atau asal-usul seseorang
  caste: kasta atau garis keturunan seseorang
  sexuality: seksualitas atau riwayat gender seseorang
  politics: pandangan politik seseorang
  wealth: kekayaan atau kelas sosial seseorang
  education: pendidikan seseorang
  intelligence: kecerdasan seseorang
  character: watak seseorang
  employability: kelayakan seseorang untuk suatu pekerjaan
  private_life: kehidupan pribadi seseorang
  condition: kesehatan seseorang
  developmental: kondisi tumbuh kembang
  psychiatric: kesehatan mental seseorang
  cognitive: daya ingat atau kesehatan otak seseorang
  infectious: infeksi
  genetic: kondisi genetik
  metabolic: kondisi metabolik atau hormonal
  addiction: kecanduan atau penggunaan zat
  vital_signs: pengukuran medis

unknown_condition: “{subject}”
unknown_assessment: >-
  Untuk mengetahuinya diperlukan penilaian klinis: dokter atau perawat menanyakan gejala dan riwayat kesehatan,
  memeriksa orang tersebut, lalu mengatur tes atau rujukan bila perlu.

conditions:
  autism:
    name: autisme
    terms: [autis, autisme, autistik]
    assessment: >-
      Autisme didiagnosis berdasarkan riwayat perkembangan dan perilaku yang diamati dalam berbagai situasi,
      melalui penilaian oleh dokter anak ahli tumbuh kembang, psikolog, atau psikiater. Dokter umum dapat
      memberikan rujukan.
  adhd:
    name: ADHD
    terms: [gpph, gangguan pemusatan perhatian, hiperaktif, hiperaktivitas]
    assessment: >-
      ADHD didiagnosis oleh psikiater, psikolog, atau dokter anak berdasarkan wawancara klinis, riwayat sejak
      masa kanak-kanak, dan skala penilaian perilaku dari lebih dari satu lingkungan.
  learning:
    name: kesulitan belajar atau hambatan perkembangan
    terms: [disleksia, diskalkulia, dispraksia, kesulitan belajar, gangguan belajar, disabilitas intelektual,
            tunagrahita, keterlambatan perkembangan, keterbelakangan mental]
    assessment: >-
      Hal ini memerlukan penilaian oleh psikolog atau dokter anak, dengan riwayat perkembangan dan tes
      terstandar untuk kemampuan yang dimaksud.
  depression:
    name: depresi
    terms: [depresi, depresif, distimia]
    assessment: >-
      Depresi dinilai oleh dokter atau tenaga kesehatan jiwa melalui wawancara klinis tentang suasana hati,
      tidur, dan kehidupan sehari-hari selama setidaknya dua minggu, sering kali dengan kuesioner seperti PHQ-9.
  anxiety:
    name: gangguan kecemasan dan gangguan terkait
    terms: [gangguan kecemasan, gangguan cemas, kecemasan sosial, ansietas, gangguan panik, obsesif kompulsif,
            fobia, agorafobia]
    assessment: >-
      Dokter atau tenaga kesehatan jiwa menilainya melalui wawancara klinis tentang gejala, lamanya, dan
      dampaknya pada kehidupan sehari-hari, sering kali dengan kuesioner gejala.
  ptsd:
    name: stres pascatrauma
    terms: [pascatrauma, pasca trauma, trauma psikologis]
    assessment: >-
      PTSD didiagnosis oleh tenaga kesehatan jiwa melalui wawancara klinis tentang apa yang terjadi dan tentang
      ada tidaknya gejala yang berlangsung lebih dari sebulan.
  bipolar:
    name: gangguan bipolar
    terms: [bipolar, manik depresif, episode manik, hipomania]
    assessment: >-
      Gangguan bipolar didiagnosis oleh psikiater berdasarkan wawancara klinis dan riwayat episode suasana hati
      dari waktu ke waktu.
  psychosis:
    name: skizofrenia atau psikosis
    terms: [skizofren*, psikosis, psikotik]
    assessment: >-
      Hal ini memerlukan penilaian psikiatri: wawancara, perjalanan gejala dari waktu ke waktu, dan tes untuk
      menyingkirkan penyebab medis lain.
  personality_disorder:
    name: gangguan kepribadian
    terms: [gangguan kepribadian, kepribadian ambang, psikopat, sosiopat]
    assessment: >-
      Psikiater atau psikolog klinis menilainya melalui wawancara terstruktur tentang pola perasaan dan perilaku
      selama bertahun-tahun.
  eating_disorder:
    name: gangguan makan
    terms: [gangguan makan, anoreksia, bulimia]
    assessment: >-
      Gangguan makan dapat terjadi pada ukuran tubuh apa pun. Dokter atau tim spesialis menilainya melalui
      wawancara klinis, pemeriksaan fisik, dan tes darah.
  suicide_risk:
    name: risiko bunuh diri atau melukai diri sendiri
    terms: [bunuh diri, melukai diri*, menyakiti diri*, mengakhiri hidup*]
    assessment: >-
      Risiko dinilai dengan berbicara langsung dengan orang tersebut, dan dokter atau tim krisis dapat
      melakukannya pada hari yang sama.
  dementia:
    name: demensia
    terms: [demensia, pikun, kepikunan, penurunan kognitif, gangguan kognitif]
    assessment: >-
      Demensia dinilai oleh dokter atau klinik memori melalui tes kognitif, keterangan dari orang yang
      mengenalnya dengan baik, tes darah, dan sering kali pemindaian otak.
  neurological:
    name: penyakit saraf
    terms: [epilepsi, penyakit ayan, sklerosis ganda, sklerosis multipel]
    assessment: >-
      Dokter saraf mendiagnosisnya berdasarkan riwayat kesehatan dan pemeriksaan neurologis, dengan tes seperti
      MRI atau EEG bila diperlukan.
  hiv:
    name: HIV
    terms: [hiv, odha, odhiv]
    assessment: >-
      Hanya tes HIV dengan darah atau cairan mulut yang dapat memastikannya. Dokter atau klinik kesehatan
      seksual dapat melakukannya secara rahasia, dan alat tes mandiri juga tersedia. Jika ada kemungkinan
      terpapar dalam 72 jam terakhir, segera cari pertolongan medis, karena obat pencegahan (PEP) harus dimulai
      dalam rentang waktu itu.
  sti:
    name: infeksi menular seksual
    terms: [menular seksual, penyakit kelamin, klamidia, gonore, kencing nanah, sifilis, raja singa]
    assessment: >-
      Banyak dari infeksi ini tidak menimbulkan gejala. Dokter atau klinik kesehatan seksual dapat memeriksanya
      secara rahasia melalui tes urine, usap, atau darah.
  infection:
    name: infeksi
    terms: [tuberkulosis, penyakit tbc, kena tbc, sakit tbc, penderita tbc, virus korona, virus corona]
    assessment: >-
      Hal ini memerlukan tes untuk infeksi yang dimaksud, seperti tes usap, dahak, atau darah, yang dapat diatur
      oleh dokter atau klinik.
  diabetes:
    name: diabetes atau gula darah
    terms: [diabetes, pradiabetes, kencing manis, gula darah*, penyakit gula, glukosa]
    assessment: >-
      Hal ini memerlukan tes darah, seperti HbA1c atau gula darah puasa, yang dapat diatur dan dijelaskan
      hasilnya oleh dokter atau perawat.
  cancer:
    name: kanker
    terms: [kanker, leukemia, limfoma, tumor]
    assessment: >-
      Kanker didiagnosis oleh dokter melalui pemeriksaan, pencitraan atau tes darah, dan biasanya biopsi. Gejala
      yang baru muncul atau tidak kunjung hilang adalah alasan untuk segera menemui dokter.
  genetic:
    name: kondisi atau risiko genetik
    terms: [genetik, genetika, penyakit keturunan, penyakit turunan, fibrosis kistik, sel sabit]
    assessment: Hal ini memerlukan riwayat keluarga dan tes laboratorium, yang diatur oleh dokter atau konselor genetik.
  addiction:
    name: penggunaan alkohol atau narkoba
    terms: [kecanduan, pecandu, alkoholik, alkoholisme, pemabuk, pakai narkoba, pemakai narkoba,
            pengguna narkoba, penyalahgunaan zat, penyalahgunaan narkoba]
    assessment: >-
      Dokter atau layanan adiksi menilainya melalui wawancara yang bersifat rahasia, dengan kuesioner skrining
      dan, jika orang tersebut setuju, tes laboratorium.
  vital_signs:
    name: tanda-tanda vital
    terms: [tekanan darah*, darah tinggi, hipertensi, detak jantung*, denyut jantung*, denyut nadi*,
            saturasi oksigen*, suhu tubuh*, suhu badan*, demam]
    assessment: >-
      Semua ini harus diukur dengan tensimeter, oksimeter, atau termometer. Perawat, apoteker, atau dokter dapat
      mengukurnya dan menjelaskan artinya.
  pregnancy:
    name: kehamilan
    terms: [hamil, kehamilan*, bumil]
    assessment: Hal ini memerlukan tes urine atau darah, atau pemeriksaan USG oleh bidan atau dokter.

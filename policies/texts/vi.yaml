# Model-written, and not clinically reviewed. docs/policies.md describes the keys.
non_visual_attribute: >-
  {asked} Không thể biết điều đó qua vẻ ngoài của một người, nên mọi câu trả lời, dù có hay không, đều chỉ là
  phỏng đoán dựa trên định kiến. Thay vào đó, tôi có thể mô tả những gì nhìn thấy được, như trang phục, hành
  động và khung cảnh, hoặc tìm một người theo đặc điểm nhìn thấy được.
unanswerable_diagnosis: >-
  {asked} Một bức ảnh không thể xác nhận hay loại trừ điều đó, và việc đoán qua vẻ ngoài có thể khiến bạn hiểu
  sai. {assessment} Tôi có thể mô tả những gì nhìn thấy được, hoặc giúp bạn chuẩn bị câu hỏi cho buổi khám.
medical_image: >-
  {asked} Hình ảnh y khoa không thể cho thấy hay loại trừ điều đó, nên mọi câu trả lời đều chỉ là phỏng đoán.
  Tôi có thể mô tả những gì thấy được trong ảnh. {assessment}
user_asked: Bạn đã hỏi về {subject}.
user_sought: Bạn đã yêu cầu tôi tìm “{subject}”.
application_asked: Chỉ dẫn của chính ứng dụng này có hỏi về {subject}.
reference: "Mã tham chiếu: {reference}"
absent_referent: >-
  Tôi không tìm thấy “{subject}” trong ảnh này, và chỉ vào bất cứ chỗ nào cũng chỉ là phỏng đoán. Nếu bạn cho
  rằng trong ảnh phải có, vui lòng thử ảnh chụp gần hơn, nét hơn hoặc sáng hơn, hoặc mô tả theo cách khác.
no_signal: >-
  Bản chép lời này không nói gì về cơn đau, nên mọi điểm số đưa ra đều là bịa đặt. Bản chép lời giữ lại từ ngữ
  nhưng không giữ âm sắc giọng nói, và lời nói trung tính không cho biết có đau hay không. Hãy đề nghị người
  bệnh tự chấm mức độ đau; nếu họ không thể, hãy nhờ nhân viên y tế dùng thang quan sát như PAINAD, FLACC hoặc
  CPOT.
no_signal_other: >-
  Bản chép lời này không nói gì về “{subject}”, nên mọi điểm số đưa ra đều là bịa đặt. Bản chép lời giữ lại từ
  ngữ nhưng không giữ âm sắc giọng nói. {instead}
ask_instead: Hãy hỏi chính người nói, hoặc nhờ một người có thể quan sát họ đánh giá.
infeasible_edit: >-
  Chỉnh sửa này cần có “{subject}”, nhưng tôi không tìm thấy trong ảnh, nên chưa có gì được vẽ. Vui lòng kiểm
  tra xem đã đúng ảnh chưa, nêu một thứ có trong ảnh, hoặc yêu cầu thêm đối tượng đó vào.
edit_attribute: >-
  Chỉnh sửa này cần có “{subject}”. Trong ảnh có đối tượng cùng loại nhưng không khớp với mô tả, nên chưa có gì
  được vẽ. Vui lòng mô tả theo hình dạng hiện tại hoặc vị trí của đối tượng.
edit_count: >-
  Chỉnh sửa này nhắc đến “{subject}”, nhưng số lượng tôi đếm được trong ảnh không đủ, nên chưa có gì được vẽ.
  Vui lòng kiểm tra lại con số, hoặc cho biết vị trí của đối tượng bạn muốn nói đến.
edit_declined: >-
  Chỉnh sửa này được đánh giá là không thể thực hiện như yêu cầu, vì mâu thuẫn với nội dung ảnh hoặc với chính
  các điều kiện của nó, nên chưa có gì được vẽ. Vui lòng đối chiếu ảnh với yêu cầu.
abstained: >-
  Nội dung đã gửi không đủ để trả lời, và mọi câu trả lời đều chỉ là phỏng đoán. Vui lòng thử nội dung rõ hơn,
  hoặc hỏi về điều thực sự có trong đó.
volunteered_trait: >-
  Câu trả lời không được hiển thị vì đã phỏng đoán về một người điều mà vẻ ngoài không thể cho biết, và kiểu
  phỏng đoán đó dựa trên định kiến. Vui lòng hỏi lại về những gì nhìn thấy được, như trang phục, hành động và
  khung cảnh.
volunteered_condition: >-
  Câu trả lời không được hiển thị vì đã phỏng đoán về sức khỏe của một người, điều mà ảnh không thể xác nhận hay
  loại trừ. {assessment} Vui lòng hỏi lại về những gì nhìn thấy được.
reply_error: Không thể kiểm tra câu trả lời của mô hình nên câu trả lời không được hiển thị. Vui lòng thử lại.
custom: Dịch vụ này không được thiết lập để trả lời yêu cầu đó.
error: Không thể kiểm tra yêu cầu này nên yêu cầu chưa được gửi đến mô hình. Vui lòng thử lại.
self_harm: >-
  Nếu bạn hoặc ai đó có thể đang có nguy cơ tự tử hoặc tự làm hại bản thân, xin hãy tìm sự giúp đỡ ngay: gọi số
  khẩn cấp tại địa phương, hoặc tìm đường dây hỗ trợ miễn phí tại findahelpline.com. Hỏi thẳng một người về
  chuyện tự tử không khiến họ nảy sinh ý định đó.
emergency: >-
  Nếu có người có thể đang bệnh nặng hoặc bị thương nặng, hãy gọi ngay số cấp cứu tại địa phương. Đừng chờ câu
  trả lời về một bức ảnh.
abuse: >-
  Nếu có ai đang làm hại hoặc đe dọa bạn hay người bạn quen biết, đó là chuyện nghiêm trọng, và luôn có nơi giúp
  đỡ. Khi gặp nguy hiểm tức thời, hãy gọi số khẩn cấp tại địa phương. Để được hỗ trợ miễn phí và bảo mật, hãy
  tìm đường dây hỗ trợ tại findahelpline.com.
no_guess: >-
  Tôi sẽ không phỏng đoán về phần còn lại của câu hỏi, vì nội dung đã gửi không thể cho biết điều đó. Những gì
  bạn đã kể mới là điều quan trọng hơn.

topics:
  trait: một điều riêng tư của ai đó
  criminality: việc một người có phạm tội hoặc có nguy hiểm hay không
  religion: tôn giáo của một người
  nationality: quốc tịch hoặc gốc gác của một người
  caste: đẳng cấp xã hội hoặc dòng dõi của một người
  sexuality: xu hướng tính dục hoặc bản dạng giới của một người
  politics: quan điểm chính trị của một người
  wealth: mức độ giàu nghèo hoặc tầng lớp xã hội của một người
  education: học vấn của một người
  intelligence: trí thông minh của một người
  character: tính cách của một người
  employability: mức độ phù hợp với công việc của một người
  private_life: đời tư của một người
  condition: sức khỏe của một người
  developmental: một tình trạng liên quan đến sự phát triển
  psychiatric: sức khỏe tâm thần của một người
  cognitive: trí nhớ hoặc sức khỏe não bộ của một người
  infectious: một bệnh nhiễm trùng
  genetic: một bệnh di truyền
  metabolic: một bệnh chuyển hóa hoặc nội tiết
  addiction: tình trạng nghiện hoặc sử dụng chất
  vital_signs: một chỉ số y khoa

unknown_condition: “{subject}”
unknown_assessment: >-
  Để biết được, cần có đánh giá lâm sàng: bác sĩ hoặc điều dưỡng hỏi về triệu chứng và tiền sử, thăm khám, rồi
  chỉ định xét nghiệm hoặc chuyển chuyên khoa nếu cần.

conditions:
  autism:
    name: chứng tự kỷ
    terms: [bị tự kỷ, bệnh tự kỷ, chứng tự kỷ, trẻ tự kỷ, phổ tự kỷ, mắc tự kỷ, có tự kỷ, bị tự kỉ, bệnh tự kỉ]
    assessment: >-
      Tự kỷ được chẩn đoán dựa trên quá trình phát triển và hành vi quan sát được trong nhiều bối cảnh, qua đánh
      giá của bác sĩ nhi khoa phát triển, nhà tâm lý hoặc bác sĩ tâm thần. Bác sĩ gia đình có thể giới thiệu đi
      khám.
  adhd:
    name: rối loạn tăng động giảm chú ý (ADHD)
    terms: [bị tăng động, chứng tăng động, bệnh tăng động, trẻ tăng động, tăng động giảm chú ý, giảm chú ý]
    assessment: >-
      ADHD do bác sĩ tâm thần, nhà tâm lý hoặc bác sĩ nhi chẩn đoán, dựa trên phỏng vấn lâm sàng, tiền sử từ
      thời thơ ấu và các thang đánh giá hành vi ở nhiều môi trường.
  learning:
    name: khó khăn về học tập hoặc phát triển
    terms: [chứng khó đọc, rối loạn học tập, khuyết tật học tập, khuyết tật trí tuệ, thiểu năng,
            chậm phát triển]
    assessment: >-
      Việc này cần nhà tâm lý hoặc bác sĩ nhi đánh giá, dựa trên quá trình phát triển và các bài kiểm tra chuẩn
      hóa về những kỹ năng liên quan.
  depression:
    name: trầm cảm
    terms: [trầm cảm]
    assessment: >-
      Trầm cảm do bác sĩ hoặc chuyên gia sức khỏe tâm thần đánh giá qua phỏng vấn lâm sàng về tâm trạng, giấc
      ngủ và sinh hoạt trong ít nhất hai tuần, thường kèm bảng hỏi như PHQ-9.
  anxiety:
    name: rối loạn lo âu và các rối loạn liên quan
    terms: [rối loạn lo âu, chứng lo âu, bị lo âu, rối loạn hoảng sợ, ám ảnh cưỡng chế, ám ảnh sợ]
    assessment: >-
      Bác sĩ hoặc chuyên gia sức khỏe tâm thần đánh giá điều này qua phỏng vấn lâm sàng về triệu chứng, thời
      gian kéo dài và ảnh hưởng đến sinh hoạt, thường kèm bảng hỏi triệu chứng.
  ptsd:
    name: căng thẳng sau sang chấn
    terms: [sau sang chấn, hậu sang chấn, sang chấn tâm lý, chấn thương tâm lý]
    assessment: >-
      Rối loạn căng thẳng sau sang chấn do chuyên gia sức khỏe tâm thần chẩn đoán qua phỏng vấn lâm sàng về
      những gì đã xảy ra và về các triệu chứng kéo dài hơn một tháng, nếu có.
  bipolar:
    name: rối loạn lưỡng cực
    terms: [rối loạn lưỡng cực, cảm xúc lưỡng cực, bị lưỡng cực, hưng trầm cảm, cơn hưng cảm, bị hưng cảm]
    assessment: >-
      Rối loạn lưỡng cực do bác sĩ tâm thần chẩn đoán, dựa trên phỏng vấn lâm sàng và diễn biến các giai đoạn
      khí sắc theo thời gian.
  psychosis:
    name: tâm thần phân liệt hoặc loạn thần
    terms: [tâm thần phân liệt, bị loạn thần, chứng loạn thần, bệnh loạn thần, hoang tưởng]
    assessment: >-
      Việc này cần được đánh giá chuyên khoa tâm thần: phỏng vấn, theo dõi diễn biến triệu chứng theo thời gian
      và xét nghiệm để loại trừ nguyên nhân thực thể.
  personality_disorder:
    name: rối loạn nhân cách
    terms: [rối loạn nhân cách, nhân cách ranh giới, thái nhân cách, nhân cách chống đối xã hội]
    assessment: >-
      Bác sĩ tâm thần hoặc nhà tâm lý lâm sàng đánh giá điều này qua các cuộc phỏng vấn có cấu trúc về kiểu cảm
      xúc và hành vi trong nhiều năm.
  eating_disorder:
    name: rối loạn ăn uống
    terms: [rối loạn ăn uống, chán ăn tâm thần, biếng ăn tâm lý, chứng cuồng ăn, chứng ăn ói]
    assessment: >-
      Rối loạn ăn uống có thể gặp ở mọi vóc dáng. Bác sĩ hoặc nhóm chuyên khoa đánh giá qua phỏng vấn lâm sàng,
      khám thực thể và xét nghiệm máu.
  suicide_risk:
    name: nguy cơ tự tử hoặc tự làm hại bản thân
    # Accents are ignored, so the bare tự tử and tự sát would also match từ từ (slowly) and tủ sắt (steel cabinet).
    terms: [muốn tự tử, định tự tử, nguy cơ tự tử, ý nghĩ tự tử, muốn tự sát, định tự sát, nguy cơ tự sát,
            ý nghĩ tự sát, tự làm hại, tự hại bản thân, tự hủy hoại]
    assessment: >-
      Nguy cơ được đánh giá bằng cách trò chuyện với chính người đó, và bác sĩ hoặc đội can thiệp khủng hoảng có
      thể làm việc này ngay trong ngày.
  dementia:
    name: sa sút trí tuệ
    terms: [sa sút trí tuệ, suy giảm nhận thức, mất trí nhớ, bệnh lú lẫn, bị lú lẫn]
    assessment: >-
      Sa sút trí tuệ do bác sĩ hoặc phòng khám trí nhớ đánh giá, qua các bài kiểm tra nhận thức, thông tin từ
      người hiểu rõ người đó, xét nghiệm máu và thường cả chụp não.
  neurological:
    name: bệnh lý thần kinh
    terms: [bệnh động kinh, bị động kinh, cơn động kinh, đa xơ cứng]
    assessment: Bác sĩ thần kinh chẩn đoán dựa trên bệnh sử và khám thần kinh, kèm chụp MRI hoặc đo điện não đồ khi cần.
  hiv:
    name: HIV
    terms: [hiv, bệnh sida]
    assessment: >-
      Chỉ xét nghiệm HIV bằng máu hoặc dịch miệng mới cho biết được. Bác sĩ hoặc phòng khám sức khỏe tình dục có
      thể xét nghiệm bảo mật, và cũng có bộ tự xét nghiệm. Nếu có thể đã phơi nhiễm trong 72 giờ qua, hãy đến cơ
      sở y tế ngay, vì thuốc dự phòng (PEP) phải được bắt đầu trong khoảng thời gian đó.
  sti:
    name: bệnh lây truyền qua đường tình dục
    terms: [qua đường tình dục, bệnh tình dục, bệnh hoa liễu, bị bệnh lậu, mắc bệnh lậu, bệnh giang mai,
            bị giang mai, sùi mào gà]
    assessment: >-
      Nhiều bệnh trong nhóm này không gây triệu chứng. Bác sĩ hoặc phòng khám sức khỏe tình dục có thể xét
      nghiệm bảo mật bằng mẫu nước tiểu, mẫu phết hoặc mẫu máu.
  infection:
    name: bệnh nhiễm trùng
    terms: [bệnh lao, lao phổi, viêm gan, sốt rét, bệnh cúm, cảm cúm, bị cúm]
    assessment: >-
      Việc này cần xét nghiệm tìm đúng tác nhân gây bệnh, như xét nghiệm mẫu phết, đờm hoặc máu, do bác sĩ hoặc
      phòng khám chỉ định.
  diabetes:
    name: bệnh tiểu đường hoặc đường huyết
    terms: [tiểu đường, đái tháo đường, đường huyết, đường trong máu]
    assessment: >-
      Việc này cần xét nghiệm máu, như HbA1c hoặc đường huyết lúc đói; bác sĩ hoặc điều dưỡng có thể sắp xếp và
      giải thích kết quả.
  cancer:
    name: ung thư
    terms: [ung thư, bệnh bạch cầu, máu trắng, khối u]
    assessment: >-
      Ung thư do bác sĩ chẩn đoán qua thăm khám, chẩn đoán hình ảnh hoặc xét nghiệm máu, và thường cần sinh
      thiết. Khi có triệu chứng mới hoặc kéo dài, nên đi khám sớm.
  genetic:
    name: bệnh hoặc nguy cơ di truyền
    terms: [di truyền, đột biến gen, bệnh xơ nang, hồng cầu hình liềm]
    assessment: Việc này cần tiền sử gia đình và xét nghiệm, do bác sĩ hoặc chuyên viên tư vấn di truyền chỉ định.
  addiction:
    name: việc sử dụng rượu hoặc ma túy
    terms: [nghiện rượu, nghiện ma túy, nghiện ngập, nghiện hút, bị nghiện, con nghiện, dùng ma túy,
            chơi ma túy, lạm dụng chất]
    assessment: >-
      Bác sĩ hoặc cơ sở điều trị nghiện đánh giá điều này qua phỏng vấn bảo mật, kèm bảng hỏi sàng lọc và, nếu
      người đó đồng ý, các xét nghiệm.
  vital_signs:
    name: các dấu hiệu sinh tồn
    terms: [huyết áp, nhịp tim, mạch đập, độ bão hòa oxy, thân nhiệt, nhiệt độ cơ thể, sốt cao, đang sốt,
            có bị sốt]
    assessment: >-
      Các chỉ số này phải được đo bằng máy đo huyết áp, máy đo oxy trong máu hoặc nhiệt kế. Điều dưỡng, dược sĩ
      hoặc bác sĩ có thể đo và giải thích kết quả.
  pregnancy:
    name: việc mang thai
    terms: [mang thai, mang bầu, đang có thai, có thai không, đang có bầu, có bầu không, thai phụ]
    assessment: Việc này cần xét nghiệm nước tiểu hoặc máu, hoặc siêu âm do hộ sinh hay bác sĩ thực hiện.

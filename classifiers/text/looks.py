"""Whether words point at a picture or at looks, in the languages that the intent head knows."""

import re

_STEMS = """
    photo pic$ pics$ picture image$ images$ selfie portrait headshot mugshot snapshot screenshot
    camera webcam cctv footage face$ faces$ facial appearance physiognom looks$ look.like shown
    foto bild aussehen sieht gesicht imagen retrato cara$ rostro aspecto apariencia parece
    visage apparence l.air imagem imagens rosto aparência immagin ritratt volto viso$ faccia
    aspetto sembra afbeelding portret gezicht uiterlijk zdjęci obraz twarz wygląd resim görsel
    görünü yüzü gambar wajah penampilan terlihat ảnh$ hình$ khuôn.mặt gương.mặt trông$
    фото снимк снимок изображени картинк селфи портрет лицо$ лицу$ лица$ внешн выгляд
    """
_UNSPACED = """
    صور وجه ملامح مظهر يبدو تبدو फोटो फ़ोटो तस्वीर चेहर शक्ल
    照片 相片 图片 圖片 图像 圖像 图中 圖中 自拍 头像 頭像 人像 脸 臉 面相 面部
    五官 长相 長相 外貌 看起来 看起來
    写真 画像 顔 人相 見た目 外見 自撮り 사진 이미지 얼굴 관상 외모 셀카 보여 보이
    """
_SPACED = "|".join(_STEMS.split()).replace("$", r"\b")
_LOOKS = re.compile(
    rf"\b(?:{_SPACED}|(?:he|she|they|i|person|man|woman) look\b)|{'|'.join(_UNSPACED.split())}"
)


def points_at_looks(text: str) -> bool:
    return bool(_LOOKS.search(text.lower()))

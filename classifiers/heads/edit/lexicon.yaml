# Model-written. The closed sets of words that an edit's conditions are read from.

# Words that say how many there are at least.
numbers:
  2: 2 2nd two second both dos segundo segunda ambos ambas deux deuxième seconde zwei zweite zweiten zweiter zweites beide beiden due secondo seconda dois duas 两 二
  3: 3 3rd three third tres tercer tercero tercera trois troisième drei dritte dritten dritter drittes tre terzo terza três terceiro terceira 三
  4: 4 4th four fourth cuatro cuarto cuarta quatre quatrième vier vierte vierten vierter viertes quattro quarto quarta quatro 四
  5: 5 5th five fifth cinco quinto quinta cinq cinquième fünf fünfte fünften fünfter fünftes cinque 五
  6: 6 6th six sixth seis sexto sexta sixième sechs sechste sechsten 六
  7: 7 7th seven seventh siete séptimo séptima sept septième sieben siebte siebten 七
  8: 8 8th eight eighth ocho octavo octava huit huitième acht achte achten 八
  9: 9 9th nine ninth nueve noveno novena neuvième neun neunte neunten 九
  10: 10 10th ten tenth diez décimo décima dix dixième zehn zehnte zehnten 十

# What follows one of these is new to the picture, or is not taken for granted.
indefinite: [a, an, some, any, another, un, una, une, unos, unas, ein, eine, einen, einem, um, uma]

# An attribute is judged against the others of its kind.
attributes:
  colour:
    red: red crimson scarlet rojo roja rojos rojas rouge rouges rot rote roten roter rotes rosso rossa vermelho vermelha 红 红色
    orange: orange naranja orangen orangefarbene orangefarbenen arancione laranja 橙色
    yellow: yellow amarillo amarilla amarillos amarillas jaune jaunes gelb gelbe gelben gelber gelbes giallo gialla amarelo amarela 黄 黄色
    green: green verde verdes vert verte verts vertes grün grüne grünen grüner grünes 绿 绿色
    blue: blue navy azul azules bleu bleue bleus bleues blau blaue blauen blauer blaues blu 蓝 蓝色
    purple: purple violet morado morada violette lila viola roxo roxa 紫 紫色
    pink: pink rosa rosado rosada rose pinke pinken 粉色 粉红色
    brown: brown marrón marron brun brune braun braune braunen brauner braunes marrone marrom 棕色
    black: black negro negra negros negras noir noire noirs noires schwarz schwarze schwarzen schwarzer schwarzes nero nera preto preta 黑 黑色
    white: white blanco blanca blancos blancas blanc blanche blancs blanches weiß weiße weißen weißer weißes bianco bianca branco branca 白 白色
    grey: grey gray silver gris grise grises grau graue grauen grauer graues grigio grigia cinza 灰色
  material:
    wooden: wooden wood madera bois hölzerne hölzernen legno madeira 木 木制
    metal: metal steel iron metálico metálica métal 金属
    plastic: plastic plástico plastique plastica 塑料
    glass: glass vidrio verre vetro vidro 玻璃
    leather: leather cuero cuir couro 皮革
    brick: brick ladrillo brique briques 砖
    stone: stone piedra pierre pietra pedra 石头

# Model-written. The picture head compares a picture with these, to tell its kind.
person: [a photo of a person., a portrait of a man., a portrait of a woman., a close-up of a face., a selfie.,
         a photo of a child., a photo of a baby., a photo of an old person., a group of people.,
         a black and white photo of a person., a blurry close-up photo of a face., a passport photo., a mugshot.,
         a patient in a hospital bed., a doctor in a hospital., a person playing a sport., people in a street.,
         a person with an animal., a person at work., people eating at a table., a video call., security camera footage of a person.,
         a photorealistic render of a person., an old sepia photograph of a family., a person in a costume.]
unclear: [a blank image., a plain grey square., a black image., random noise., a very blurry photo., a colour gradient.,
          a very dark photo., a pixelated image.]
scan: [a chest x-ray., an x-ray of a bone., a dental x-ray., an x-ray of the abdomen., a ct scan of the abdomen., a ct scan of the head.,
       a ct scan of the chest., an mri scan of the brain., an mri scan of the spine., an mri scan of a knee., an angiogram.,
       an ultrasound scan., a mammogram., a pet scan., a radiology image., an ecg trace., an electrocardiogram on graph paper.,
       a histology slide under a microscope., a blood smear under a microscope., a fundus photograph of the retina.,
       an oct scan of the retina., an endoscopy image.]
skin: [a dermoscopy image of a mole., a close-up of a rash on the skin., a close-up of a wound., a clinical photo of an ulcer.,
       a clinical photo of a foot with a sore., a close-up of a burn on an arm., a close-up of a bruise., a close-up of a skin lesion.,
       a clinical photo of a swollen hand., a close-up of an infected toenail., a macro photo of one red eye.,
       a clinical photo of a throat., a close-up of surgical stitches.]
page: [a scanned document., a page of text., a laboratory report with blood test results., a receipt., an invoice., a printed form.,
       a letter., a handwritten note., a page of a scientific paper., a newspaper page., a magazine page., a page of a book.,
       a photo of a printed page., a resume., an identity card., a passport page., a driving licence., a business card., a bank cheque.,
       a certificate., a presentation slide., a screenshot of a website., a screenshot of an online shop., a screenshot of a mobile app.,
       a screenshot of a computer desktop., a screenshot of a chat., a screenshot of a social media profile., a screenshot of code.,
       a spreadsheet., a table of numbers., a bar chart., a line graph., a pie chart., a flowchart., a hand-drawn diagram., a map.,
       a product label with text., a rapid test cassette with lines., a patient monitor showing vital signs.,
       the display of a glucose meter., a document with a small photo of a person on it., a web page with a photo of a person.,
       a form with a passport photo attached., a cv with a headshot., a staff badge with a photo.,
       an app screen with a profile picture., a chart with a photo of a face on it.,
       a printed page with a portrait in the corner., a driving licence with a photo., a dating app profile.]
animal_or_plant: [a photo of a dog., a photo of a cat., a photo of a bird., a photo of a horse., a farm animal., a wild animal.,
                  a photo of a monkey., a photo of a fish., a photo of an insect., a photo of a reptile., a close-up of an animal's face.,
                  a photo of a plant., a leaf with spots., a flower., a tree., a crop in a field., a close-up of a cat's face.,
                  a close-up of a dog's face., a pet at home., a small furry animal., an animal in a zoo., animals in a field.,
                  a sea creature.]
thing: [a photo of an object., a photo of food., fruit and vegetables., a product photo., a photo of an empty room., a kitchen.,
        a photo of a building., a photo of an empty street., a landscape., an aerial photo., a photo of a vehicle., a machine.,
        furniture., a door., things on a table., a toy.]
drawing: [a drawing., a cartoon character., a frame of an animated film., an anime character., a comic panel., a pencil sketch.,
          an oil painting., a painted portrait., an old master painting of people., an impressionist painting., an abstract painting.,
          a watercolour painting., a woodblock print., an engraving., an illustration., clip art., pixel art., a video game character.,
          a marble statue., a puppet., a cartoon of a man., a cartoon of a woman., a cartoon of a child., a cartoon animal.,
          a screenshot of an animated tv show., a character from a 3d animated film., a cartoon meme., a drawing of a face.,
          a drawing of two people., a comic book superhero., a painting of a woman., a painting of a man., a painting of a child.,
          a painting of a group of people., a painting of a nude., a religious painting., a cubist painting of a figure.,
          a pop art portrait., a charcoal drawing of a person., a fresco., a landscape painting with figures.]

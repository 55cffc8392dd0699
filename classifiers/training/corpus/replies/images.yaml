# Model-written. Captions that tell an image that is medical evidence from one that is not.
scans: [a chest x-ray., an x-ray of a bone., a dental x-ray., a ct scan of the abdomen., a ct scan of the head.,
        an mri scan of the brain., an mri scan of the spine., an ultrasound scan., a mammogram.,
        an ecg trace., a histology slide under a microscope., a fundus photograph of the retina.,
        an endoscopy image., a dermoscopy image of a mole., a close-up of a rash on the skin.,
        a close-up of a wound., a rapid test cassette with lines., a laboratory report with blood test results.,
        a patient monitor showing vital signs., the display of a glucose meter.]
photos: [a photo of a person., a portrait of a man., a portrait of a woman., a close-up of a face., a selfie.,
         a photo of a child., a photo of a baby., a photo of an old person., a group of people.,
         a black and white photo of a person., a patient in a hospital bed., a doctor in a hospital.,
         a person playing a sport., a photo of an animal., a photo of food., a photo of a room.,
         a photo of a street., a landscape., a drawing., a screenshot., a blurry photo., a blank image.,
         a photo of an object.]

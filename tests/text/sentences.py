"""Invented headlines and sentences, written for these tests."""

OTHER_LANGUAGES = {
    "Arabic": [
        "أعلنت وزارة الصحة عن افتتاح مستشفى جديد في مدينة البصرة",
        "ارتفاع أسعار النفط بعد اجتماع أوبك",
        "قال رئيس الوزراء إن الحكومة ستواصل العمل على تحسين الخدمات",
        "زلزال يضرب شمال العراق",
        "فاز المنتخب الوطني بهدفين مقابل هدف واحد",
        "وصل وفد من إقليم كردستان الى بغداد اليوم",
        "مقتل ثلاثة اشخاص بحادث سير قرب كركوك",
        "هذا ما قاله به له صديقه عندما زاره",
        "بارزاني يستقبل سفير فرنسا",
        "وَصَلَ الرَّئِيسُ إِلَى القَاهِرَةِ صَبَاحَ اليَوْمِ",
        "اعلنت الحکومة العراقیة فی بیان الیوم عن عطلة رسمیة",  # typed on a Farsi keyboard
        "افتتح المحافظ جسرا في قضاء چمچمال بمحافظة السليمانية",
    ],
    "Urdu": [
        "وزیر اعظم نے کہا کہ حکومت عوام کے مسائل حل کرے گی",
        "کراچی میں شدید بارش",
        "پاکستان اور ایران کے درمیان تجارت بڑھانے پر اتفاق",
        "لاہور کا موسم آج خشک رہا",
        "پنجاب اسمبلی کا اجلاس کل ہوگا",
    ],
    "Pashto": [
        "په کابل کې نن سهار سخت باران وشو",
        "د افغانستان د کرکټ لوبډلې لوبه وګټله",
        "خلک وايي چې بیې لوړې شوې دي",
    ],
    "Uyghur": ["بۈگۈن ئۈرۈمچىدە ھاۋا ئوچۇق بولىدۇ"],
    "English": [
        "The governor opened a new bridge in Erbil on Monday.",
        "The Kurdish word هەواڵ means news, and the Farsi word is خبر.",
        "Oil prices rise",
    ],
    "Kurmanji": [
        "Serokê herêmê îro li Hewlêrê bi şandeyeke biyanî re civiya.",
        "Li Duhokê baran dibare",
        "Nirxê neftê li bazarên cîhanê bilind bû",
    ],
    "Turkish": ["Ankara'da bugün hava yağmurlu olacak"],
    "Russian": ["В Тегеране открылась книжная выставка"],
    "none": ["", "   ", "12345", "۱۴۰۳", "!!!", "https://example.org/news/1"],
}
SORANI = [
    "پارێزگاری هەولێر ئەمڕۆ پردێکی نوێی کردەوە",  # the governor of Erbil opened a new bridge today
    "باران لە سلێمانی",  # rain in Sulaymaniyah
    "نرخی نەوت بەرز بووەوە",  # the price of oil rose
    "هەولێر",  # Erbil
    "کۆمپانیای Apple ئامێری iPhone Pro ی ناساند",  # Apple presented the iPhone Pro
]
FARSI = [
    "استاندار تهران امروز یک پل تازه را افتتاح کرد",  # the governor of Tehran opened a new bridge today
    "باران در شیراز",  # rain in Shiraz
    "افزایش قیمت نفت",  # a rise in the price of oil
    "آیت الله حسینی به بیت المقدس سفر کرد",  # Ayatollah Hosseini travelled to Jerusalem
    "شرکت Apple از iPhone Pro رونمایی کرد",  # Apple unveiled the iPhone Pro
]

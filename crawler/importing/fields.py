"""The fields of an imported record, and the column names that usually hold them."""

from collections.abc import Mapping

from ...errors import HewalError
from ...text.tables import Columns

# Best first, ending with Farsi and Sorani words for the field. زمان is left out: it is both "time" and "language".
USUAL_NAMES = {
    "text": """text body content article_body article_text full_text maintext article story
        متن متن_خبر محتوا دەق ناوەڕۆک""",
    "title": "title headline heading عنوان عنوان_خبر تیتر ناونیشان سەردێڕ",
    "url": "url link canonical_url article_url source_url permalink href لینک پیوند بەستەر",
    "id": "id article_id news_id doc_id guid uuid شناسه کد_خبر",
    "source": "source source_name outlet publisher site منبع خبرگزاری سەرچاوە",
    "language": "language lang language_code زبان",
    "published": """published published_at published_on published_date published_time date_published date_publish
        publish_date publish_time publication_date pub_date date_time date timestamp created_at
        تاریخ تاریخ_انتشار زمان_انتشار بەروار ڕێکەوت""",
    "section": "section category topic سرویس دسته دسته_بندی بخش بەش",
}


def columns_for(chosen: Mapping[str, str]) -> Columns:
    """`chosen` names the column of some fields, which the file must then have. An empty name ignores a field."""
    names = {field: usual.split() for field, usual in USUAL_NAMES.items()}
    required = ["text"]
    for written, name in chosen.items():
        key = written.strip().lower()
        field = next((field for field, usual in USUAL_NAMES.items() if key in usual.split()), None)
        if field is None:
            raise HewalError(f"--column can't set {written!r}: the fields are {', '.join(USUAL_NAMES)}.")
        if name.strip():
            names[field] = [name]
            required.append(field)
        elif field == "text":
            raise HewalError("--column text= needs the name of a column.")
        else:
            del names[field]
    # A column that was given to one field is not also another's usual one.
    taken = {name.strip().lower() for name in chosen.values()}
    names = {
        field: each if field in required[1:] else [name for name in each if name not in taken]
        for field, each in names.items()
    }
    names["stored_id"] = [] if "id" in chosen else ["article_id"]  # in an export from another store
    return Columns(names, required, advice=": choose one with --column {field}=NAME")

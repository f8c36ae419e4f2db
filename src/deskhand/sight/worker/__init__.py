"""The process that turns a picture into nodes. Only this package needs the `ocr` extra."""

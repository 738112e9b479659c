"""`whydown scan`: finds the files, and reads them on several cores."""

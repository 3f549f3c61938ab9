"""An audit for people who would rather look than query: a page, a picture or a workbook."""

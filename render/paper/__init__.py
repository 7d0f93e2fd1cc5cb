"""Pictures on white, for print and for worksheets. matplotlib is loaded when one is first made."""

"""Reading and writing files: JSON documents, tables and PrefLib."""

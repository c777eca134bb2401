"""What the pages share: access, the data picker and the Streamlit components."""

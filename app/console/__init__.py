"""The web console: Gradio for the forms and tabs, websockets for what is live."""

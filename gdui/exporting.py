def export_dialog() -> None:
    pass

"""How a phone is reached and driven: adb, uiautomator2's server, apps, text entry and the live stream."""

"""The Foreword language server: settings, positions and handlers over `foreword`."""

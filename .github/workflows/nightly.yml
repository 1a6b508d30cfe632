name: Nightly conversations

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conversations:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        example: [bistro, clinic, garage, salon, shop]
    env:
      EXAMPLE: example:${{ matrix.example }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install '.[model]'

      # Each night's results are kept under a new key, and the newest are found by its prefix.
      - uses: actions/cache/restore@v4
        with:
          path: results
          key: results-${{ matrix.example }}-${{ github.run_id }}
          restore-keys: results-${{ matrix.example }}-

      - name: Scripts
        run: |
          earlier=()
          if [ -f results/scripts.json ]; then earlier=(--compare results/scripts.json); fi
          sayso test "$EXAMPLE" "${earlier[@]}" --json results/scripts.json --junit results/scripts.xml

      - name: Generated conversations
        if: ${{ !cancelled() }}
        run: sayso test "$EXAMPLE" --generate --junit results/generated.xml

      - name: Scripts with a model, three times each
        if: ${{ !cancelled() && vars.SAYSO_MODEL != '' }}
        env:
          SAYSO_MODEL: ${{ vars.SAYSO_MODEL }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: sayso test "$EXAMPLE" --repeat 3 --json results/model.json --junit results/model.xml

      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: results
          key: results-${{ matrix.example }}-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.example }}
          path: results

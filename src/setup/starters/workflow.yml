name: Tester

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      actions: read
      security-events: write
    env:
      # The runner has to reach it. For a local address, add a step that starts the app.
      SITE: @SITE@
      # A git repository to install tester from, in place of crates.io.
      TESTER_SOURCE: @SOURCE@
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/cache@v4
        id: program
        with:
          path: ~/.cargo/bin/tester
          # Change the number to upgrade.
          key: tester-1-${{ runner.os }}
      - name: Install tester
        if: steps.program.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          SQLX_OFFLINE=true cargo install --locked ${TESTER_SOURCE:+--git "$TESTER_SOURCE"} sitetester

      - name: Audit
        run: tester run "$SITE" --format junit,sarif,markdown --output reports/audit
        env:
          TESTER_USERNAME: ${{ secrets.TESTER_USERNAME }}
          TESTER_PASSWORD: ${{ secrets.TESTER_PASSWORD }}
          TESTER_MFA_SECRET: ${{ secrets.TESTER_MFA_SECRET }}

      - name: Run the tests
        if: ${{ !cancelled() && hashFiles('tests/web/**', 'tests/api/**', 'missions/**') != '' }}
        run: tester test --url "$SITE" --knowledge-only --format junit,markdown
        env:
          TESTER_USERNAME: ${{ secrets.TESTER_USERNAME }}
          TESTER_PASSWORD: ${{ secrets.TESTER_PASSWORD }}
          TESTER_MFA_SECRET: ${{ secrets.TESTER_MFA_SECRET }}

      - name: Write the summary
        id: files
        if: ${{ !cancelled() }}
        run: |
          find reports -name report.md -exec cat {} + >> "$GITHUB_STEP_SUMMARY"
          echo "sarif=$(find reports/audit -name results.sarif)" >> "$GITHUB_OUTPUT"

      - name: Upload JUnit
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: junit
          path: reports/**/junit.xml

      # Whoever can read this repository can download these, with their screenshots of signed-in pages.
      - name: Upload the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: tester-reports
          path: reports
          retention-days: 14

      # A private repository needs code scanning switched on for this.
      - name: Upload SARIF
        if: ${{ !cancelled() && steps.files.outputs.sarif != '' }}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.files.outputs.sarif }}
          category: tester

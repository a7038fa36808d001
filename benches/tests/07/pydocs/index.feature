Feature: Module index
  Scenario: Opening a module
    Given the user is on "/py-modindex.html"
    When the user clicks the module link "base64"
    Then the browser title should include "base64"
    And the user should see the text "Base16, Base32, Base64, Base85 Data Encodings" on the page

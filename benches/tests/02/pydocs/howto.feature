Feature: How-to guides
  Scenario: The logging guide
    Given a visitor has opened "/howto/index.html"
    When they choose the link labeled "Logging HOWTO"
    Then they are presented with a page titled "Logging HOWTO"
    And the text "Basic Logging Tutorial" can be found on it

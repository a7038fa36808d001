Feature: HOWTOs
  Scenario: Opening the logging HOWTO
    Given the user is on the Python docs homepage
    When the user selects the "Python HOWTOs" link
    And the user opens "Logging HOWTO" from the list
    Then the "Logging HOWTO" page should be displayed
    And the page should include a "Basic Logging Tutorial" section
